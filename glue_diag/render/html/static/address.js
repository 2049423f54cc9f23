// The address holds all that the reader sees: the filters, what is open, and the place being read.
// So a copied link, a reload and the back button all show the same.

const TOGGLES = "details[id], input[type=checkbox][id]";
const LANDMARKS = "h1[id], header[id], section[id], footer[id], .pair[open], #filters, #rows > li";

// A bare fragment such as #scores, which works without the script too, is a place.
function paramsOf(fragment) {
  const text = fragment.replace(/^#/, "");
  return new URLSearchParams(text && !text.includes("=") ? { at: text } : text);
}

// Browsers refuse changes of address that come too fast, as from a key that is held down. The page
// then goes by the `unwritten` one, and tries again. `top` is how far down the window its place is.
let unwritten = null;
let retrying;
const inBrowser = () => ({ fragment: location.hash, top: history.state?.top });
const currentAddress = () => unwritten ?? inBrowser();
const currentParams = () => paramsOf(currentAddress().fragment);

function writeAddress() {
  clearTimeout(retrying);
  if (!unwritten) return;
  const { fragment, top, isStep } = unwritten;
  const isWritten = () => inBrowser().fragment === fragment && inBrowser().top === top;
  // In a frame given by `srcdoc`, a bare fragment would be taken as one of the outer page's.
  const url = location.href.split("#")[0] + fragment;
  try {
    if (!isWritten()) history[isStep ? "pushState" : "replaceState"]({ top }, "", url);
  } catch (error) {
    if (error.name !== "SecurityError") throw error;
  }
  if (isWritten()) unwritten = null;
  else retrying = setTimeout(writeAddress, 1000);
}

addEventListener("popstate", () => (unwritten = null));

// The current fragment with some fields replaced. A list repeats its field, and "" removes it.
function addressWith(changes, params = currentParams()) {
  for (const [name, value] of Object.entries(changes)) {
    params.delete(name);
    for (const each of [value].flat()) if (each) params.append(name, each);
  }
  return params.size ? `#${params}` : "";
}

// Changes the address, and adds no step for the back button.
function amendAddress(changes, top = currentAddress().top) {
  unwritten = { ...unwritten, fragment: addressWith(changes), top };
  writeAddress();
}

// The landmark is in the address. The exact distance is only for this reader's back button.
function rememberPlace() {
  const edge = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) + innerHeight / 10;
  const reached = [...document.querySelectorAll(LANDMARKS)].filter((landmark) => {
    const box = landmark.getBoundingClientRect();
    return box.height > 0 && box.top <= edge;
  });
  // The last sections cannot reach the top, so one that was asked for stays the place while in sight.
  const asked = byId(currentParams().get("at"));
  const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
  const staysAsked = atEnd && asked?.getBoundingClientRect().top > edge;
  const place = staysAsked ? asked : (reached.at(-1) ?? document.querySelector(LANDMARKS));
  const isUntouched = !currentAddress().fragment && scrollY === 0;
  amendAddress({ at: isUntouched ? "" : place.id }, place.getBoundingClientRect().top);
}

function goTo(element) {
  if (!element.hasAttribute("tabindex")) element.tabIndex = -1;
  element.focus({ preventScroll: true });
  element.scrollIntoView();
}

// Whether the address names a place on this page.
function returnToPlace() {
  const place = byId(currentParams().get("at"));
  if (!place) return false;
  const { top } = currentAddress();
  if (top === undefined) goTo(place);
  else scrollBy(0, place.getBoundingClientRect().top - top);
  return true;
}

// The fields `open` and `closed` list the toggles that are not as the page was written.
const written = new WeakMap();
const switchOf = (toggle) => (toggle.matches("details") ? "open" : "checked");

function isOpenAsWritten(toggle) {
  if (!written.has(toggle)) written.set(toggle, toggle.hasAttribute(switchOf(toggle)));
  return written.get(toggle);
}

function applyToggles() {
  const params = currentParams();
  for (const toggle of document.querySelectorAll(TOGGLES)) {
    const wasOpen = isOpenAsWritten(toggle);
    const isFlipped = params.getAll(wasOpen ? "closed" : "open").includes(toggle.id);
    toggle[switchOf(toggle)] = wasOpen !== isFlipped;
  }
}

function rememberToggle({ target }) {
  if (!target.matches(TOGGLES)) return;
  const wasOpen = isOpenAsWritten(target);
  const field = wasOpen ? "closed" : "open";
  const listed = currentParams().getAll(field);
  const isFlipped = target[switchOf(target)] !== wasOpen;
  if (isFlipped === listed.includes(target.id)) return;
  amendAddress({ [field]: isFlipped ? [...listed, target.id] : listed.filter((id) => id !== target.id) });
}
