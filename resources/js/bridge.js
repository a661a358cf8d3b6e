// Runs in the hidden DevTools page in place of its front end, and relays the protocol to Python
// through the console. Of the events, only the few that Python listens to cross over.
(() => {
  const wanted = new RegExp(
    '^\\{(?:"id"|"method":"(?:Network\\.(?:requestWillBeSent|responseReceived|loadingF\\w+)' +
      '|Fetch\\.requestPaused|Page\\.(?:loadEventFired|domContentEventFired)|Inspector\\.\\w+)")',
  );
  let chunks = [];
  let missing = 0;
  const relay = (message) => wanted.test(message) && console.log(message);
  globalThis.DevToolsAPI = {
    embedderMessageAck() {},
    dispatchMessage: (message) =>
      relay(typeof message === "string" ? message : JSON.stringify(message)),
    dispatchMessageChunk(chunk, total) {
      if (total) [chunks, missing] = [[], total];
      chunks.push(chunk);
      missing -= chunk.length;
      if (missing <= 0) relay(chunks.splice(0).join(""));
    },
  };
  globalThis.send = (message) =>
    DevToolsHost.sendMessageToEmbedder(
      JSON.stringify({ id: 0, method: "dispatchProtocolMessage", params: [JSON.stringify(message)] }),
    );
})();
