// Laying out a page costs many times what parsing it does. So a large one is not laid out until it
// has been parsed, and one beyond the limit not at all. A script that measures still gets answers.
((limit) => {
  const LARGE = 30_000;
  const elements = document.getElementsByTagName("*");
  const nextFrame = requestAnimationFrame.bind(window);
  const SKIPPED = { contentVisibility: "hidden" };
  let hold;
  function check() {
    const isParsing = document.readyState === "loading";
    if (elements.length > (isParsing ? LARGE : limit))
      hold ??= document.documentElement.animate([SKIPPED, SKIPPED], { fill: "forwards" });
    else hold?.cancel();
    if (isParsing && !hold) nextFrame(check);
  }
  nextFrame(check);
  addEventListener("readystatechange", check, true);
})
