// Runs in the page's own world before its scripts. It notes which timers are pending, so that a
// page which renders late is waited for and one that has finished is not. page.js asks by event.
(() => {
  const MAX_CHAIN = 6; // a longer chain of timers is an animation or a poll
  const pending = new Map();
  const now = performance.now.bind(performance);
  let running = null;

  const watch = (repeats) => ({
    apply(schedule, scope, [callback, delay, ...rest]) {
      if (typeof callback !== "function") return schedule(callback, delay, ...rest);
      const timer = { callback, delay: +delay || 0, set: now(), chain: (running?.chain ?? 0) + 1 };
      const rearmed = running?.callback === callback && running.delay === timer.delay;
      const run = function (...args) {
        pending.delete(id);
        running = timer;
        try {
          return callback.apply(this, args);
        } finally {
          running = null;
          if (repeats) timer.chain = MAX_CHAIN;
        }
      };
      const id = schedule(run, delay, ...rest);
      if (timer.chain <= MAX_CHAIN && !rearmed && !(repeats && delay >= 1000)) pending.set(id, timer);
      return id;
    },
  });
  const forget = { apply: (clear, scope, [id]) => void (pending.delete(id), clear(id)) };

  window.setTimeout = new Proxy(setTimeout, watch(false));
  window.setInterval = new Proxy(setInterval, watch(true));
  window.clearTimeout = new Proxy(clearTimeout, forget);
  window.clearInterval = new Proxy(clearInterval, forget);
  addEventListener("pagelens-timers", (question) => {
    const { patience, since } = question.detail;
    for (const timer of pending.values())
      if (timer.delay <= patience && timer.set >= since) return question.preventDefault();
  });
})();
