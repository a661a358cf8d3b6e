// Runs in the page's own world before its scripts. It notes which timers are pending, so that a
// page which renders late is waited for and one that has finished is not. page.js asks by event.
(() => {
  const MAX_CHAIN = 6; // a longer chain of timers is an animation or a poll
  const pending = new Map();
  const alive = new Set(); // whatever may yet run a script, awaited or not
  const now = performance.now.bind(performance);
  const [tell, Answer] = [dispatchEvent.bind(window), CustomEvent]; // a page may replace them
  let running = null;

  const watch = (repeats) => ({
    apply(schedule, scope, [callback, delay, ...rest]) {
      if (typeof callback !== "function") return alive.add(callback), schedule(callback, delay, ...rest);
      const timer = { callback, delay: +delay || 0, set: now(), chain: (running?.chain ?? 0) + 1 };
      const rearmed = running?.callback === callback && running.delay === timer.delay;
      const run = function (...args) {
        pending.delete(id);
        if (!repeats) alive.delete(id);
        running = timer;
        try {
          return callback.apply(this, args);
        } finally {
          running = null;
          if (repeats) timer.chain = MAX_CHAIN;
        }
      };
      const id = schedule(run, delay, ...rest);
      alive.add(id);
      if (timer.chain <= MAX_CHAIN && !rearmed && !(repeats && delay >= 1000)) pending.set(id, timer);
      return id;
    },
  });
  const forget = { apply: (clear, scope, [id]) => void (pending.delete(id), alive.delete(id), clear(id)) };

  window.setTimeout = new Proxy(setTimeout, watch(false));
  window.setInterval = new Proxy(setInterval, watch(true));
  window.clearTimeout = new Proxy(clearTimeout, forget);
  window.clearInterval = new Proxy(clearInterval, forget);

  // A new socket, or one that has been asked something, counts as a timer until it answers.
  const ANSWER_WITHIN = 1200;
  const FOLLOWED_WITHIN = 100; // a greeting often comes just before the data
  const exchanges = new WeakMap(); // by socket: how many more are waited for
  function expect(socket, delay) {
    pending.set(socket, { delay, set: now(), expires: now() + delay });
  }
  const listen = {
    construct(kind, args, derived) {
      const socket = Reflect.construct(kind, args, derived);
      const on = (type, react) => EventTarget.prototype.addEventListener.call(socket, type, react);
      let messages = 0;
      alive.add(kind);
      exchanges.set(socket, MAX_CHAIN);
      expect(socket, ANSWER_WITHIN);
      on("open", () => pending.has(socket) && expect(socket, ANSWER_WITHIN));
      on("message", () => (++messages <= MAX_CHAIN ? expect(socket, FOLLOWED_WITHIN) : pending.delete(socket)));
      for (const type of ["error", "close"]) on(type, () => pending.delete(socket));
      return socket;
    },
  };
  WebSocket.prototype.send = new Proxy(WebSocket.prototype.send, {
    apply(send, socket, args) {
      const left = exchanges.get(socket);
      if (left) exchanges.set(socket, left - 1), expect(socket, ANSWER_WITHIN);
      return Reflect.apply(send, socket, args);
    },
  });
  for (const name of ["WebSocket", "EventSource"])
    window[name] = window[name].prototype.constructor = new Proxy(window[name], listen);

  const note = { construct: (kind, args, derived) => (alive.add(kind), Reflect.construct(kind, args, derived)) };
  for (const name of ["Worker", "SharedWorker", "MessageChannel", "BroadcastChannel", "RTCPeerConnection"])
    if (window[name]) window[name] = window[name].prototype.constructor = new Proxy(window[name], note);
  const LONGEST_FRAME = 250;
  let drawn = -Infinity; // when a frame was last asked for
  window.requestAnimationFrame = new Proxy(requestAnimationFrame, {
    apply: (request, scope, args) => ((drawn = now()), request(...args)),
  });

  // A negative patience asks whether anything at all is left to run.
  addEventListener("pagelens-timers", (question) => {
    const { patience, since } = question.detail;
    const delays = new Set(patience < 0 && (alive.size || now() < drawn + LONGEST_FRAME) ? [0] : []);
    for (const [key, timer] of pending)
      if (timer.expires < now()) pending.delete(key);
      else if (timer.delay <= patience && timer.set >= since) delays.add(Math.ceil(timer.delay));
    tell(new Answer("pagelens-delays", { detail: [...delays].join() }));
  });
})();
