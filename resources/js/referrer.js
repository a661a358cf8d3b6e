// This page's address, if it links to that one and another tab could follow the link for it.
// It runs in the page's own world, which is there sooner than ours. A lie costs a wasted load.
((url) => {
  const isLinked = [...document.links].some(({ href }) => href === url);
  return isLinked && /^https?:/.test(origin) && !sessionStorage.length && location.href;
})
