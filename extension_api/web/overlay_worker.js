// OBS never asks again for a page that failed to load. So while the game is not running, this answers for it
// with an empty page that does.

const WAITING = '<!doctype html><meta http-equiv="refresh" content="2"><title>Waiting for Chatkeep</title>';
const waiting = () => new Response(WAITING, { headers: { "Content-Type": "text/html" } });
/** A service worker's own types are not among the pages'. @type {any} */
const worker = self;

worker.oninstall = () => worker.skipWaiting();
worker.onfetch = (/** @type {{request: Request, respondWith(answer: Promise<Response>): void}} */ event) => {
  if (event.request.mode !== "navigate") return;
  // A hosted game's proxy answers with an error of its own.
  event.respondWith(
    fetch(event.request).then((answer) => (answer.status < 500 ? answer : waiting()), waiting),
  );
};
