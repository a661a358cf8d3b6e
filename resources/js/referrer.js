// This page's address, as soon as it links to that one, if another tab could follow the link for it.
// It runs in the page's own world, which is there sooner than ours. A lie costs a wasted load.
((url) =>
  new Promise((answer) => {
    const observer = new MutationObserver(look);
    function look() {
      const isLinked = [...document.links].some(({ href }) => href === url);
      if (!isLinked && document.readyState === "loading") return;
      observer.disconnect();
      answer(isLinked && /^https?:/.test(origin) && !sessionStorage.length && location.href);
    }
    observer.observe(document, { subtree: true, childList: true });
    document.addEventListener("DOMContentLoaded", look);
    look();
  }))
