// The answer to a request that the page is about to make, with its body in Base64.
(async (url, headers) => {
  const began = performance.now();
  const answer = await fetch(url, { headers, mode: "same-origin", redirect: "error", cache: "no-store" });
  const seconds = (performance.now() - began) / 1000;
  const body = new Uint8Array(await answer.arrayBuffer()).toBase64();
  return { status: answer.status, headers: Object.fromEntries(answer.headers), body, seconds };
})
