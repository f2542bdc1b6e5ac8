// Keeps a page current: fetches it again, and swaps the parts marked data-live. The server renders and escapes them.

const EVERY_MS = 5000;
const PATIENCE_MS = 10000;
const TYPING_MS = 150;
const CLICK_MS = 400;

const lost = document.getElementById("lost");
const pause = document.getElementById("pause");
const pausedNote = document.getElementById("paused");
let shownAt = new Date();
let request = new AbortController();
let timer;
let pointerAt = -Infinity;
/** Set while the reader waits for a filter, an order or a page, which even a paused page must show. */
let asked = false;

const liveParts = (page) => [...page.querySelectorAll("[data-live]")];

function whyPaused() {
  const selection = getSelection();
  if (pause.getAttribute("aria-pressed") === "true") {
    return "Paused";
  }
  const copying = !selection.isCollapsed && liveParts(document).some((part) => selection.containsNode(part, true));
  return copying ? "Paused while text is selected" : "";
}

function showPause() {
  const why = whyPaused();
  if (!why && !pausedNote.hidden) {
    refreshIn(0);
  }
  const text = why && `${why}. These figures are from ${shownAt.toLocaleTimeString()}.`;
  if (text !== pausedNote.textContent) {
    pausedNote.textContent = text;
    pausedNote.hidden = !why;
  }
}

const unwanted = () => !asked && (document.hidden || whyPaused());

/** A link that is replaced between the press and the release gets no click. */
async function clickIsOver() {
  while (document.querySelector("body:active") || performance.now() - pointerAt < CLICK_MS) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

function refreshIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(refresh, ms);
}

function ask(ms) {
  asked = true;
  pointerAt = -Infinity;
  request.abort();
  refreshIn(ms);
}

async function refresh() {
  if (unwanted()) {
    return refreshIn(EVERY_MS);
  }
  request.abort();
  const mine = (request = new AbortController());
  try {
    const signal = AbortSignal.any([mine.signal, AbortSignal.timeout(PATIENCE_MS)]);
    const response = await fetch(location.href, { signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!page.getElementById("replica")) {
      throw new Error(`not a page of ours: ${response.status}`);
    }
    await clickIsOver();
    mine.signal.throwIfAborted();
    if (!unwanted()) {
      show(page);
    }
  } catch {
    if (mine.signal.aborted) {
      return;
    }
    reportLoss();
  }
  refreshIn(EVERY_MS);
}

function show(page) {
  const parts = liveParts(page);
  if (parts.map((part) => part.id).join() !== liveParts(document).map((part) => part.id).join()) {
    return location.reload();
  }
  // The browser would lose its own anchor with the part that held it.
  const anchor = [...document.querySelectorAll("main > [id], #charts")].find((part) => part.getBoundingClientRect().bottom > 0);
  const top = anchor?.getBoundingClientRect().top;
  for (const part of parts) {
    const old = document.getElementById(part.id);
    if (!old.isEqualNode(part)) {
      swap(old, part);
    }
  }
  if (anchor) {
    scrollBy(0, document.getElementById(anchor.id).getBoundingClientRect().top - top);
  }
  asked = false;
  shownAt = new Date();
  lost.hidden = true;
  document.body.classList.remove("lost");
  showPause();
  document.dispatchEvent(new Event("refreshed"));
}

/** Keeps the keyboard's place, and how far each table is scrolled. */
function swap(old, part) {
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const twins = (root) =>
    [...root.querySelectorAll("a:not([tabindex])")].filter((a) => a.getAttribute("href") === focused.getAttribute("href"));
  const place = focused ? twins(old).indexOf(focused) : -1;
  const scrolled = [...old.querySelectorAll(".scroll")].map((box) => [box.id, box.scrollLeft]);
  old.replaceWith(part);
  for (const [id, left] of scrolled) {
    if (left > 0) {
      document.getElementById(id)?.scrollTo(left, 0);
    }
  }
  if (focused) {
    const target = document.getElementById(focused.id) ?? twins(part)[place] ?? part;
    if (target === part) {
      part.tabIndex = -1;
    }
    target.focus({ preventScroll: true });
  }
}

function reportLoss() {
  if (lost.hidden) {
    lost.textContent =
      `Lost the operator. These figures are from ${shownAt.toLocaleTimeString()}. ` +
      "Still trying; if you came through kubectl port-forward, start it again.";
    lost.hidden = false;
    document.body.classList.add("lost");
  }
}

const filters = document.querySelector("form[data-as-you-type]");

function filter(event) {
  event.preventDefault();
  const url = new URL(location.href);
  url.searchParams.delete("page");
  for (const [name, value] of new FormData(filters)) {
    if (value) {
      url.searchParams.set(name, value);
    } else {
      url.searchParams.delete(name);
    }
  }
  history.replaceState(null, "", url);
  ask(TYPING_MS);
}

function followAddress() {
  const parameters = new URLSearchParams(location.search);
  for (const field of filters?.elements ?? []) {
    field.value = parameters.get(field.name) ?? "";
  }
  ask(0);
}

filters?.addEventListener("input", filter);
filters?.addEventListener("submit", filter);
addEventListener("popstate", followAddress);

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    history.pushState(null, "", link.href);
    link.closest(".pager")?.closest("section").scrollIntoView();
    followAddress();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select") && document.querySelector("form input")) {
    event.preventDefault();
    document.querySelector("form input").focus();
  }
});

pause.addEventListener("click", () => {
  pause.setAttribute("aria-pressed", pause.getAttribute("aria-pressed") !== "true");
  showPause();
});

for (const type of ["pointerdown", "pointerup"]) {
  document.addEventListener(type, () => (pointerAt = performance.now()));
}

document.addEventListener("selectionchange", showPause);
document.addEventListener("visibilitychange", () => refreshIn(0));
refreshIn(EVERY_MS);
document.body.dataset.ready = "";
