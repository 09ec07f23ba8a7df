"use strict";
// Choosing a line or a turn: mark it, bring it into view and play it. search.js and timeline.js build on this.
const one = (selector) => document.querySelector(selector);
const player = one(".player");
const pane = one("aside");
const toggle = one(".toggle");
const transcript = one(".transcript");
const sources = one(".sources");
const why = one(".why");
const entries = [...transcript.querySelectorAll("li")];
const turns = entries.filter((entry) => !entry.classList.contains("chat"));
const byId = new Map(entries.map((entry) => [entry.id, entry]));
const startOf = (element) => Number(element.dataset.start);
const turnAt = (time) => turns.findLast((turn) => startOf(turn) <= time + 0.01) ?? turns[0];
const nameOf = (entry) => [...entry.querySelectorAll(".cue, b")].map((part) => part.textContent).join(" ");
const isFiltered = () => transcript.classList.contains("filtered");
const announce = (name, detail) => pane.dispatchEvent(new CustomEvent(name, { detail }));
let cameFrom = null;

function markOnly(name, ...elements) {
  for (const element of document.querySelectorAll(`.${name}`)) element.classList.remove(name);
  for (const element of elements) element?.classList.add(name);
}

// On a narrow screen the pane is a sheet over the minutes.
function setOpen(isOpen) {
  pane.classList.toggle("open", isOpen);
  toggle.setAttribute("aria-expanded", isOpen);
  toggle.textContent = isOpen ? "Hide" : "Show";
}

function reveal(entry) {
  const align = () => {
    const above = entry.getBoundingClientRect().top - transcript.getBoundingClientRect().top;
    const spare = Math.max(0, transcript.clientHeight - entry.offsetHeight);
    transcript.scrollTop += above - spare * 0.4;
  };
  align();
  // Lists that come into view only now learn their true height.
  requestAnimationFrame(() => requestAnimationFrame(align));
}

function explain(entry) {
  const { place, reasons, parts } = entry.dataset;
  why.hidden = !place;
  if (!place) return;
  const rank = `Ranked ${place} of ${transcript.dataset.ranked} turns`;
  why.firstElementChild.textContent = reasons ? `${rank}, for ${reasons}.` : `${rank}.`;
  const values = JSON.parse(parts);
  why.querySelectorAll("meter").forEach((meter, index) => {
    meter.parentElement.hidden = values[index] === null;
    meter.value = values[index] ?? 0;
  });
  entry.append(why);
}

function goTo(entry) {
  announce("leaving");
  setOpen(true);
  markOnly("current", entry);
  explain(entry);
  reveal(entry);
  for (const button of sources.querySelectorAll("[value]")) button.setAttribute("aria-current", button.value === entry.id);
  if (player) player.currentTime = startOf(entry);
  announce("moved", startOf(entry));
}

function play(entry) {
  goTo(entry);
  player?.play().catch(() => {}); // the "error" listener tells the reader
}

function focusOn(entry) {
  entry.tabIndex = -1;
  entry.focus({ preventScroll: true });
}

function showEvidence(holder) {
  const evidence = JSON.parse(holder.dataset.evidence).map((id) => byId.get(id));
  const buttons = evidence.map((entry, index) => {
    const button = document.createElement("button");
    button.value = entry.id;
    button.textContent = nameOf(entry) || `Turn ${index + 1}`;
    button.addEventListener("click", () => play(entry));
    return button;
  });
  sources.querySelector("div").replaceChildren(...buttons);
  sources.hidden = false;
  cameFrom = holder.closest(".cue, .timeline");
  markOnly("chosen", holder.closest(".line"));
  markOnly("evidence", ...evidence);
  play(evidence[0]);
  if (document.activeElement === holder) focusOn(evidence[0]);
  (holder.closest(".line") ?? holder).scrollIntoView({ block: "nearest" }); // from under the sheet
}

function goBack() {
  setOpen(false);
  cameFrom?.focus();
}

document.addEventListener("click", (event) => {
  const target = event.target.closest(".line, .transcript li");
  const isSelecting = !getSelection().isCollapsed && !event.target.closest(".cue");
  if (!target || isSelecting || event.ctrlKey || event.metaKey || event.target.closest("a:not(.cue), .why")) return;
  event.preventDefault();
  const holder = target.querySelector("[data-evidence]");
  if (event.target === holder) holder.focus(); // a screen reader's click may not
  if (holder) showEvidence(holder);
  else if (transcript.contains(target)) play(target);
});
toggle.addEventListener("click", () => setOpen(!pane.classList.contains("open")));
one(".back").addEventListener("click", goBack);
one(".skip").addEventListener("click", () => setOpen(true));
document.addEventListener("keydown", (event) => {
  const clearsSearch = event.target.matches("input") && event.target.value;
  if (event.key === "Escape" && !clearsSearch) goBack();
});

// The transcript follows the recording, unless the reader has scrolled elsewhere.
player?.addEventListener("timeupdate", () => {
  announce("moved", player.currentTime);
  const before = one(".playing");
  const now = turnAt(player.currentTime);
  if (now === before) return;
  markOnly("playing", now);
  const view = transcript.getBoundingClientRect();
  const isInView = (box) => box.bottom > view.top && box.top < view.bottom;
  if (!before || isFiltered()) return;
  const next = now.getBoundingClientRect();
  if (isInView(before.getBoundingClientRect()) && next.bottom > view.bottom) reveal(now);
});

// Playing runs past what the minutes leave out.
const leftOut = (player?.dataset.leftOut?.trim().split(" ") ?? []).map((span) => span.split(":").map(Number));
player?.addEventListener("timeupdate", () => {
  const early = 0.3; // seconds; the event comes about four times in one
  const span = leftOut.find(([start, end]) => start - early <= player.currentTime && player.currentTime < end - early);
  if (span && !player.paused) player.currentTime = span[1];
});

function hidePlayer() {
  player.hidden = true;
  one(".unplayable").hidden = false;
}
player?.addEventListener("error", hidePlayer);
if (player?.error) hidePlayer();

// A link from minutes.md makes the player ready at that moment.
function followLink() {
  const linked = transcript.querySelector(":target");
  if (!linked) return;
  markOnly("evidence", linked);
  goTo(linked);
}
addEventListener("hashchange", followLink);
addEventListener("load", followLink);

document.documentElement.classList.add("scripted");
toggle.hidden = false;
