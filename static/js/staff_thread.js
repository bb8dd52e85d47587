// A poll replaces the whole thread. This keeps the reader's place in it, and notes how far they have read.
const thread = () => document.getElementById("thread");
const turns = () => [...thread().querySelectorAll("article")];
const isAtEnd = () => thread().scrollTop > -8; // The thread is reversed.
const offsetOf = (turn) => turn.getBoundingClientRect().top - thread().getBoundingClientRect().top;
let place = null;

function noteWhatIsRead() {
  if (thread() && isAtEnd()) document.getElementById("read-up-to").value = turns().at(-1).id.replace("turn-", "");
}

document.addEventListener("scroll", noteWhatIsRead, { capture: true });

document.addEventListener("htmx:beforeSwap", () => {
  const turn = turns().find((turn) => offsetOf(turn) >= 0) ?? turns().at(-1);
  place = isAtEnd() ? null : { id: turn.id, offset: offsetOf(turn) };
});

document.addEventListener("htmx:afterSwap", () => {
  const turn = place && document.getElementById(place.id);
  if (turn) thread().scrollTop += offsetOf(turn) - place.offset;
  noteWhatIsRead();
});
