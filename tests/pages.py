"""Writing report pages, and reading them in Playwright as a reader would."""

import pandas as pd

import glue_diag

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 800}

EXHAUST_HISTORY = """() => {
  const state = history.state;
  try {
    for (let call = 0; call < 5000; call++) {
      history.replaceState({ ...state, call }, "");
      if (history.state?.call !== call) return true;
    }
  } catch (error) {
    return error.name === "SecurityError";
  }
  return false;
}"""
"""Uses up the changes of address that a browser allows in some seconds, and says if it did."""

LISTED = """() => {
  const more = document.getElementById("more");
  while (!more.hidden) more.click();
  return [...document.querySelectorAll("#rows .row:not(.context)")].map((row) => row.dataset.id);
}"""

# A link is followed if it asks its suite for anything that no earlier link has.
_DEAD_LINKS = """() => {
  const [asked, dead] = [new Set(), []];
  for (const choice of [null, ...document.querySelectorAll("#suites a")]) {
    choice?.click();
    const links = [...document.querySelectorAll("a[href^='#'], [data-opens]")];
    const hrefs = links.map((link) => link.dataset.opens ?? link.getAttribute("href"));
    dead.push(...hrefs.filter((to) => !to.includes("=") && !document.getElementById(to.slice(1))));
    for (const href of hrefs.filter((to) => to.includes("="))) {
      const [params, before] = [new URLSearchParams(href.slice(1)), asked.size];
      for (const field of params) asked.add(`${params.get("suite")} ${field}`);
      if (asked.size === before) continue;
      const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
      link.click();
      link.remove();
      if (document.getElementById("count").matches(".notice")) dead.push(href);
    }
  }
  return asked.size ? dead : ["no link was found"];
}"""


def write_page(folder, runs, suite=None, resamples=200, **options):
    analysis = glue_diag.analyze(runs, suite, resamples=resamples, **options)
    return glue_diag.write_report(analysis, folder / "page.html", figures=False)


def listed(page):
    """The ids of the selected rows, in the page's order, with every card shown."""
    return page.evaluate(LISTED)


def slice_row(page, table, name):
    return page.locator(f"{table} tr", has=page.get_by_role("link", name=name, exact=True)).first


def control(page, name):
    return page.locator(f"[name={name}]")


def chosen(page, *names):
    return [control(page, name).input_value() for name in names]


def fragment_of(page):
    return page.evaluate("location.hash")


def top_of(page, selector):
    """How far below the top of the window an element starts."""
    return page.locator(selector).first.evaluate("e => e.getBoundingClientRect().top")


def go_to_section(page, title):
    page.get_by_role("navigation").get_by_text(title).click()


def unfold_all(page, selector="details"):
    page.locator(selector).evaluate_all("all => all.forEach((each) => (each.open = true))")


def downloaded(page):
    """The file that the Download button gives, with every cell as text."""
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    return pd.read_csv(download.value.path(), dtype=str, keep_default_na=False)


def dead_links(page):
    """The links, on any suite's report, that lead to no section or to a message and no rows."""
    return page.evaluate(_DEAD_LINKS)
