// What htmx does not do for the chat: Enter to send, the message shown at once, and text that is never lost.
const composer = document.getElementById("composer");
const box = composer.elements.text;
const thread = document.getElementById("thread");
const problem = document.getElementById("problem");
const DRAFT = `draft:${composer.dataset.member}`;
let sending = null;

function say(message, { signIn = false } = {}) {
  problem.hidden = !message;
  problem.querySelector("span").textContent = message;
  const link = problem.querySelector("a");
  link.hidden = !signIn;
  link.search = new URLSearchParams({ next: location.pathname });
}

function setText(text) {
  box.value = text;
  sessionStorage.setItem(DRAFT, sending ?? text);
}

function scrollToEnd() {
  document.querySelector(".scroller").scrollTop = 0; // The scroller is reversed.
}

box.value ||= sessionStorage.getItem(DRAFT) ?? "";
box.addEventListener("input", () => sessionStorage.setItem(DRAFT, box.value));

box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    composer.requestSubmit();
  }
});

// An example or a choice is a message like any other.
document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-says]")) return;
  event.preventDefault();
  const draft = box.value;
  box.value = event.submitter.value;
  composer.requestSubmit();
  if (sending) box.value = draft;
});

composer.addEventListener("htmx:beforeRequest", (event) => {
  if (!box.value.trim()) return event.preventDefault();
  sending = box.value;
  const pending = document.getElementById("pending-turn").content.cloneNode(true);
  pending.querySelector(".said").textContent = sending.trim();
  thread.append(pending);
  document.querySelector(".welcome")?.setAttribute("hidden", "");
  say("");
  setText("");
  box.focus();
  scrollToEnd();
});

composer.addEventListener("htmx:afterRequest", (event) => {
  thread.querySelector(".pending")?.remove();
  const text = sending;
  sending = null;
  // After a failure the key stays, so that a message which did arrive is not run twice.
  if (event.detail.successful) composer.elements.key.value = crypto.getRandomValues(new Uint32Array(3)).join("");
  setText(event.detail.successful ? box.value : [text, box.value].filter(Boolean).join("\n"));
});

document.addEventListener("htmx:beforeSwap", (event) => {
  if (event.detail.target !== thread || !event.detail.shouldSwap) return;
  // A repeated press or message comes back as the turn that is already on the page.
  const id = event.detail.serverResponse.match(/id="(turn-\d+)"/)?.[1];
  document.getElementById(id)?.remove();
});

document.addEventListener("htmx:afterSwap", (event) => {
  if (event.detail.target !== thread) return;
  // A choice sends only its number, which would answer the newest question.
  for (const button of thread.querySelectorAll(".turn:not(:last-of-type) [data-says] button")) button.disabled = true;
  scrollToEnd();
  if (document.activeElement === document.body) box.focus();
});

document.addEventListener("htmx:afterRequest", ({ detail: { xhr, successful } }) => {
  if (successful) {
    if (problem.textContent.includes(composer.dataset.offline) && !box.value) say("");
  } else if (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) {
    say(xhr.responseText, { signIn: [401, 403].includes(xhr.status) });
  } else {
    say(composer.dataset.offline);
  }
});
