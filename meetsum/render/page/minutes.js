"use strict";
const player = document.querySelector(".player");
const back = document.querySelector("button");
const transcript = document.querySelector("ol");
let chosen = null;

function show(turns) {
  for (const turn of document.querySelectorAll(".evidence")) turn.classList.remove("evidence");
  for (const turn of turns) turn.classList.add("evidence");
  if (player) player.currentTime = Number(turns[0].dataset.start);
}

function reveal(turn) {
  // Beside the minutes, the transcript scrolls alone, so that the reader keeps their place.
  if (getComputedStyle(transcript).overflowY !== "auto") return turn.scrollIntoView();
  transcript.scrollTop += turn.getBoundingClientRect().top - transcript.getBoundingClientRect().top - 96;
}

document.addEventListener("click", (event) => {
  const cue = event.target.closest(".cue");
  if (!cue) return;
  event.preventDefault();
  if (cue.dataset.evidence) {
    const turns = JSON.parse(cue.dataset.evidence).map((id) => document.getElementById(id));
    chosen?.classList.remove("chosen");
    chosen = cue;
    chosen.classList.add("chosen");
    back.hidden = false;
    show(turns);
    reveal(turns[0]);
  } else {
    show([cue.closest("li")]);
  }
  player?.play().catch(() => {}); // the "error" listener tells the reader
});

back.addEventListener("click", () => chosen.scrollIntoView({ block: "center" }));

function hidePlayer() {
  player.hidden = true;
  document.querySelector(".unplayable").hidden = false;
}
player?.addEventListener("error", hidePlayer);
if (player?.error) hidePlayer();

// A link from minutes.md makes the player ready at that moment.
const linked = document.getElementById(decodeURIComponent(location.hash.slice(1)));
if (linked) show([linked]);
