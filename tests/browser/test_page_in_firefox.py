"""The page's address, Back and the download in Firefox, whose history differs from Chromium's."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from page_cases import within

from pages import EXHAUST_HISTORY, LISTED

pytestmark = pytest.mark.browser

OFFLINE = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
# Under a driver, Firefox would lift the limit on history calls that readers have.
LIMITED = {"dom.navigation.navigationRateLimit.count": 200}


class Tab:
    """A Firefox tab, with the few things that these tests do in it."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, path, fragment=""):
        self.driver.get(path.as_uri() + fragment)
        self.settle()

    def settle(self):
        """Wait for any scrolling, and for the page to note its place after it."""
        self.driver.execute_async_script(
            "requestAnimationFrame(() => setTimeout(arguments[0], 250))"
        )

    def step(self, name):
        getattr(self.driver, name)()
        self.settle()

    def run(self, function):
        return self.driver.execute_script(f"return ({function})()")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def choose(self, name, value):
        self.find(f"[name={name}] option[value='{value}']").click()

    def chosen(self, *names):
        return [self.find(f"[name={name}]").get_property("value") for name in names]

    def scroll_to(self, selector):
        self.driver.execute_script("arguments[0].scrollIntoView()", self.find(selector))
        self.settle()

    def top_of(self, selector):
        script = "return arguments[0].getBoundingClientRect().top"
        return self.driver.execute_script(script, self.find(selector))

    def wait_until(self, holds):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.driver, 20, 0.1).until(lambda _: holds())


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def firefox(downloads):
    from selenium import webdriver

    program, driver_program = shutil.which("firefox"), shutil.which("geckodriver")
    assert program, "Put firefox on the PATH. conda-forge has it."
    assert driver_program, "Put geckodriver on the PATH. conda-forge has it."
    # conda-forge's `firefox` is a shell script, and geckodriver wants the program behind it.
    wrapped = Path(program).with_name("FirefoxApp") / "firefox"
    options = webdriver.FirefoxOptions()
    options.binary_location = str(wrapped) if wrapped.exists() else program
    options.add_argument("--headless")
    saving = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    for name, value in (OFFLINE | LIMITED | saving).items():
        options.set_preference(name, value)
    # Given the driver's path, Selenium downloads nothing.
    with webdriver.Firefox(options, webdriver.FirefoxService(driver_program)) as driver:
        driver.set_window_size(1280, 900)
        yield driver


@pytest.fixture
def tab(firefox):
    first = firefox.current_window_handle
    firefox.switch_to.new_window("tab")
    yield Tab(firefox)
    firefox.close()
    firefox.switch_to.window(first)


def test_back_and_reload_return_to_the_card_whose_tag_was_clicked(tab, report):
    tab.open(report)
    tab.find("#more").click()
    tab.scroll_to("#card-45")
    card, top = tab.find("#card-45").text, tab.top_of("#card-45")
    tab.find("#card-45 a.badge").click()
    assert tab.chosen("slice") != ["All"]
    for step in ("back", "refresh"):
        tab.step(step)
        assert tab.find("#card-45").text == card
        assert tab.top_of("#card-45") == pytest.approx(top, abs=2)


def test_each_search_and_each_filter_is_one_step_back(tab, five):
    from selenium.webdriver import Keys

    tab.open(five.path)
    tab.find("[name=text]").send_keys("cat")
    tab.choose("gold", "contradiction")
    tab.choose("show", "wrong")
    tab.find("[name=text]").send_keys(Keys.BACKSPACE * 3, "dog")
    for step, view in (
        ("back", ["cat", "contradiction", "wrong"]),
        ("back", ["cat", "contradiction", ""]),
        ("back", ["cat", "", ""]),
        ("back", ["", "", ""]),
        ("forward", ["cat", "", ""]),
    ):
        tab.step(step)
        assert tab.chosen("text", "gold", "show") == view


@pytest.mark.parametrize("section", ["#scores", "#comparison"])
def test_an_address_pasted_into_an_open_tab_gives_the_same_place_and_state(tab, five, section):
    def view():
        return tab.run("() => document.querySelector('main').innerText")

    tab.open(five.path, "#gold=neutral")
    tab.find("#scores-intervals").click()
    tab.find("#compared-2 summary").click()
    tab.scroll_to(section)
    address, before = tab.run("() => location.hash"), view()
    tab.open(five.path, "#slice=Logic")
    assert 0 <= tab.top_of(".examples h2") < 100
    assert view() != before
    tab.open(five.path, address)
    for _ in range(2):
        assert view() == before
        assert 0 <= tab.top_of(section) < 100
        tab.step("refresh")


def test_back_and_forward_cross_the_suites(tab, several):
    tab.open(several.path, "#suite=glue&slice=Negation")
    tab.find("#suites [data-suite=companion]").click()
    tab.choose("slice", "Datives")
    tab.step("back")
    tab.step("back")
    assert sorted(tab.run(LISTED)) == sorted(within(several.facts["glue"], "Negation").id)
    tab.step("forward")
    tab.step("forward")
    assert sorted(tab.run(LISTED)) == sorted(within(several.facts["companion"], "Datives").id)


def test_a_burst_beyond_the_limit_on_history_loses_nothing(tab, five):
    tab.open(five.path)
    assert tab.run(EXHAUST_HISTORY)
    tab.find("[name=text]").send_keys("Abbott's")
    assert tab.find("#count strong").text == "6 rows"
    tab.wait_until(lambda: "text=Abbott%27s" in tab.driver.current_url)
    tab.step("back")
    assert tab.chosen("text") == [""]


def test_the_download_has_the_rows_on_the_screen(tab, report, facts, downloads):
    tab.open(report, "#slice=Logic&model=old&show=wrong")
    tab.find("#download").click()
    file = downloads / "companion-examples.csv"
    tab.wait_until(lambda: list(downloads.iterdir()) == [file] and file.stat().st_size)
    wrong = facts.query("category == 'Logic' and old != label").sort_values(
        "old_p", ascending=False
    )
    columns = ["id", "premise", "old"]
    assert pd.read_csv(file)[columns].values.tolist() == wrong[columns].values.tolist()
    assert tab.run(LISTED) == wrong.id.tolist()
