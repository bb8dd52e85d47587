// What htmx does not do for the chat: Enter to send, the message shown at once, and text that is never lost.
const composer = document.getElementById("composer");
const box = composer.elements.text;
const thread = document.getElementById("thread");
const problem = document.getElementById("problem");
const isTouch = matchMedia("(pointer: coarse)").matches;
let draftKey = currentDraftKey();
let sending = null;
let focusedBeforeSwap = null;

function say(message, status = 0) {
  problem.hidden = !message;
  problem.dataset.status = status;
  problem.querySelector("span").textContent = message;
  const link = problem.querySelector("a");
  link.hidden = ![401, 403].includes(status);
  link.search = new URLSearchParams({ next: location.pathname });
}

function clearNotices() {
  say("");
  for (const notice of document.querySelectorAll(".column > .notice")) notice.remove();
}

// Each conversation has a draft of its own. A new one's first message gives it its number.
function currentDraftKey() {
  return `draft:${composer.dataset.member}:${composer.elements.conversation.value}`;
}

function keepDraft(text) {
  sessionStorage.removeItem(draftKey);
  draftKey = currentDraftKey();
  sessionStorage.setItem(draftKey, text);
}

function setText(text) {
  box.value = text;
  keepDraft(sending ?? text);
}

// An answer that is taller than the screen is read from its start.
function showNewestTurn() {
  scrollToEnd();
  thread.querySelector(".turn:last-child")?.scrollIntoView();
}

function scrollToEnd() {
  document.querySelector(".scroller").scrollTop = 0; // The scroller is reversed.
}

if (!location.hash) showNewestTurn();
box.value ||= sessionStorage.getItem(draftKey) ?? "";
box.addEventListener("input", () => keepDraft(box.value));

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

// A strip of hours is one stop for Tab, and the arrows move along it.
thread.addEventListener("keydown", ({ target, key }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const hours = [...(target.closest(".strip")?.querySelectorAll("button") ?? [])];
  if (step) hours[hours.indexOf(target) + step]?.focus();
});

composer.addEventListener("htmx:beforeRequest", (event) => {
  if (!box.value.trim()) return event.preventDefault();
  sending = box.value;
  const pending = document.getElementById("pending-turn").content.cloneNode(true);
  pending.querySelector(".said").textContent = sending.trim();
  thread.append(pending);
  document.querySelector(".welcome")?.setAttribute("hidden", "");
  clearNotices();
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
  focusedBeforeSwap = document.activeElement;
  if (event.detail.target !== thread || !event.detail.shouldSwap) return;
  // A repeated press or message comes back as the turn that is already on the page.
  const id = event.detail.serverResponse.match(/id="(turn-\d+)"/)?.[1];
  document.getElementById(id)?.remove();
});

document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  const isNewTurn = detail.target === thread;
  if (isNewTurn || target.matches(".turn")) {
    // A choice sends only its number, which would answer the newest question.
    for (const button of thread.querySelectorAll(".turn:not(:last-of-type) [data-says=''] button")) button.disabled = true;
    thread.querySelector(".pending")?.remove();
    document.querySelector(".welcome")?.setAttribute("hidden", "");
    showNewestTurn();
    if (problem.dataset.status === "409") say(""); // It said that an answer was still on its way.
  }
  const isLost = document.activeElement === document.body && !focusedBeforeSwap.isConnected;
  if (isLost || (isNewTurn && document.activeElement !== box)) {
    // On a phone, the box would raise the keyboard over the answer.
    const turn = target.closest(".turn") ?? thread.lastElementChild;
    (isTouch ? turn : box).focus({ preventScroll: true });
  }
});

// A reply counts as seen once it is fetched, so a tab in the background leaves it for the mail.
document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.id === "news" && document.hidden) event.preventDefault();
  if (event.target.id === "offers" && (document.hidden || sending)) event.preventDefault();
});

document.addEventListener("htmx:oobAfterSwap", ({ detail: { target } }) => {
  if (!target.id.startsWith("replies-")) return;
  document.getElementById(target.id).lastElementChild.scrollIntoView({ block: "nearest" });
});

// The reply is to a message that was sent from somewhere else.
document.addEventListener("htmx:oobErrorNoTarget", ({ detail: { content } }) => {
  if (content.id.startsWith("replies-")) location.replace(location.pathname);
});

document.addEventListener("htmx:beforeOnLoad", ({ target, detail: { xhr, requestConfig } }) => {
  if (target.matches("[data-unasked]")) return; // Nobody asked, so it neither raises nor clears a notice.
  if (xhr.status >= 400) {
    const isOurs = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    say(isOurs ? xhr.responseText : composer.dataset.offline, xhr.status);
  } else if (requestConfig.verb === "post") {
    clearNotices();
  } else if (!box.value) {
    say(""); // With text in the box, the notice says why it was not sent.
  }
});

for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ target }) => target.matches("[data-unasked]") || say(composer.dataset.offline));
}
