// Draws the server's tree of elements. No string is ever read as HTML, so a note's text stays text.
const editor = acquireVsCodeApi();
const TAGS = new Set(
  "a article blockquote br button code del details div em h1 h2 h3 h4 h5 hr li mark ol p pre q section span strong summary table td tr ul".split(
    " ",
  ),
);
const BUTTONS = {
  bringBack: "Bring Back",
  resume: "Resume",
  continueInAgent: "Continue in Agent…",
  chat: "Send to Chat",
  copy: "Copy",
  review: "Review",
  diff: "Show Changes",
  continue: "Save as Checkpoint",
  dismiss: "Dismiss",
  done: "Mark Done",
};
const [nav, main] = [document.querySelector("nav"), document.querySelector("main")];
const CONTROLS = "a, button, summary";
let drawn;
/** While a line is being settled, the page is about to change, so a further click could hit another line. */
let isSettling = false;

/** Runs `act` for a click, but not for the second of a double click, nor for a key that is held down. */
function onSingleClick(element, act) {
  element.addEventListener("click", (event) => event.detail < 2 && act());
  element.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
}

for (const [name, label] of Object.entries(BUTTONS)) {
  const button = Object.assign(document.createElement("button"), { name, textContent: label, hidden: true });
  onSingleClick(button, () => editor.postMessage({ button: name }));
  nav.append(button);
}

function build(node) {
  if (typeof node === "string") return node;
  const element = document.createElement(TAGS.has(node.tag) ? node.tag : "span");
  for (const child of node.children) element.append(build(child));
  element.classList.add(...[node.tone, node.layout].filter(Boolean));
  if (node.title) element.title = node.title;
  if (node.start) element.start = node.start;
  if (node.link) {
    element.href = "#";
    element.addEventListener("click", (event) => {
      event.preventDefault();
      event.stopPropagation();
      editor.postMessage({ link: node.link });
    });
  }
  if (node.settle) {
    element.dataset.line = node.settle.id;
    onSingleClick(element, () => {
      if (isSettling) return;
      setSettling(true);
      editor.postMessage({ settle: node.settle });
    });
  }
  return element;
}

function setSettling(value) {
  isSettling = value;
  main.setAttribute("aria-busy", value);
}

/** Gives each text that is cut to a few lines a button that shows all of it. */
function offerWholeTexts() {
  for (const text of main.querySelectorAll(".clamped")) {
    const isCut = text.scrollHeight > text.clientHeight + 2;
    const button = text.querySelector(":scope > .more");
    if (!isCut) button?.remove();
    else if (!button) {
      const more = Object.assign(document.createElement("button"), { className: "more", textContent: "Show all" });
      more.addEventListener("click", () => showWhole(text));
      text.prepend(more);
    }
  }
}

function showWhole(text) {
  const hadFocus = text.contains(document.activeElement);
  text.querySelector(":scope > .more")?.remove();
  text.classList.replace("clamped", "whole");
  text.tabIndex = -1;
  if (hadFocus && !text.contains(document.activeElement)) text.focus({ preventScroll: true });
  remember();
}

function titleOf(element) {
  return element?.closest("section")?.firstChild.textContent;
}

function sectionCalled(title) {
  return [...main.querySelectorAll("section")].find((each) => titleOf(each) === title);
}

/** Returns a name by which a fold or a long text is known again after the page has been drawn anew. */
function nameOf(element) {
  const about = element.matches("details") ? element.closest("li")?.firstChild : element;
  return `${titleOf(element)}: ${about?.textContent.slice(0, 80) ?? ""}`;
}

function remember() {
  const opened = [...main.querySelectorAll("details[open], .whole")].map(nameOf);
  if (drawn) editor.setState({ ...editor.getState(), top: window.scrollY, opened });
}

/** Returns a function that gives the focus to the same control, or else to the one that has taken its place. */
function keepFocus() {
  const old = document.activeElement;
  if (!main.contains(old)) return () => {};
  const alike = (scope) =>
    [...(scope ?? main).querySelectorAll(CONTROLS)].filter(
      (each) => each.tagName === old.tagName && (old.tagName === "SUMMARY" || each.textContent === old.textContent),
    );
  const [title, place] = [titleOf(old), alike(old.closest("section")).indexOf(old)];
  return () => {
    const section = sectionCalled(title);
    const controls = section || !title ? alike(section).filter((each) => each.checkVisibility()) : [];
    const same = old.dataset.line && controls.find((each) => each.dataset.line === old.dataset.line);
    const next = same || (controls[place] ?? controls.at(-1) ?? Object.assign(section ?? main, { tabIndex: -1 }));
    next.focus({ preventScroll: true });
  };
}

/** Returns a function that scrolls the section which is being read back to where it was on the screen. */
function keepScroll() {
  const top = window.scrollY;
  const visible = [...main.querySelectorAll("section")].filter((each) => {
    const box = each.getBoundingClientRect();
    return box.bottom > nav.offsetHeight && box.top < window.innerHeight;
  });
  const old = visible.find((each) => each.contains(document.activeElement)) ?? visible[0];
  const [title, offset] = [titleOf(old), old?.getBoundingClientRect().top];
  return () => {
    const section = top > 0 && sectionCalled(title);
    window.scrollTo(0, section ? window.scrollY + section.getBoundingClientRect().top - offset : top);
  };
}

function draw({ target, buttons, nodes }) {
  const state = editor.getState();
  const isSame = JSON.stringify(state?.target) === JSON.stringify(target);
  const { top = 0, opened = [] } = isSame ? (state ?? {}) : {};
  for (const button of nav.children) {
    button.hidden = !buttons.includes(button.name);
    button.classList.toggle("main", button.name === buttons[0]);
  }
  editor.setState({ target, top, opened });
  if (drawn === JSON.stringify(nodes)) return;
  const restore = isSame && drawn ? [keepScroll(), keepFocus()] : [() => window.scrollTo(0, top)];
  drawn = JSON.stringify(nodes);
  main.replaceChildren(...nodes.map(build));
  for (const each of main.querySelectorAll("details, .clamped")) {
    if (!opened.includes(nameOf(each))) continue;
    if (each.matches("details")) each.open = true;
    else each.classList.replace("clamped", "whole");
  }
  offerWholeTexts();
  for (const step of restore) step();
}

window.addEventListener("message", ({ data }) => (data.isSettled ? setSettling(false) : draw(data)));
window.addEventListener("scroll", remember);
window.addEventListener("resize", offerWholeTexts);
main.addEventListener("toggle", () => (offerWholeTexts(), remember()), true);
// A link that the keyboard reaches must not be among the lines that are cut off.
main.addEventListener("focusin", ({ target }) => {
  const text = target.matches("a:focus-visible") && target.closest(".clamped");
  if (text && text.querySelector(":scope > .more")) showWhole(text);
});
editor.postMessage({});
