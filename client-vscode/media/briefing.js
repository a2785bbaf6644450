// Draws the server's tree of elements. No string is ever read as HTML, so a note's text stays text.
const editor = acquireVsCodeApi();
const TAGS = new Set(
  "a article blockquote br code del details em h1 h2 h3 h4 h5 hr li mark ol p pre section span strong summary table td tr ul".split(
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
let drawn;

for (const [name, label] of Object.entries(BUTTONS)) {
  const button = Object.assign(document.createElement("button"), { name, textContent: label, hidden: true });
  button.addEventListener("click", () => editor.postMessage({ button: name }));
  nav.append(button);
}

function build(node) {
  if (typeof node === "string") return node;
  const element = document.createElement(TAGS.has(node.tag) ? node.tag : "span");
  for (const child of node.children) element.append(build(child));
  if (node.tone) element.className = node.tone;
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
  return element;
}

window.addEventListener("message", ({ data: { target, buttons, nodes } }) => {
  const state = editor.getState();
  const isSame = JSON.stringify(state?.target) === JSON.stringify(target);
  const [top, focused] = [
    isSame ? (state.top ?? 0) : 0,
    [...main.querySelectorAll("a")].indexOf(document.activeElement),
  ];
  for (const button of nav.children) {
    button.hidden = !buttons.includes(button.name);
    button.classList.toggle("main", button.name === buttons[0]);
  }
  if (drawn === JSON.stringify(nodes)) return editor.setState({ target, top });
  drawn = JSON.stringify(nodes);
  main.replaceChildren(...nodes.map(build));
  editor.setState({ target, top });
  window.scrollTo(0, top);
  if (isSame) main.querySelectorAll("a")[focused]?.focus({ preventScroll: true });
});
window.addEventListener("scroll", () => drawn && editor.setState({ ...editor.getState(), top: window.scrollY }));
editor.postMessage({});
