// What a proxy auto-configuration script may call. ADDRESSES maps the hosts looked up so far.

let pendingLookUp;

function askScript(source, url, host) {
  let proxies;
  try {
    (0, eval)(source);
    proxies = FindProxyForURL(url, host);
  } catch (error) {
    if (pendingLookUp === undefined) throw error;
  }
  if (pendingLookUp !== undefined) return JSON.stringify({ lookUp: pendingLookUp });
  if (typeof proxies !== "string") throw new TypeError("FindProxyForURL gave no text");
  return JSON.stringify({ proxies });
}

function addressesOf(host) {
  if (!ADDRESSES.has(host)) pendingLookUp ??= host;
  return ADDRESSES.get(host) ?? [];
}

function firstIPv4(addresses) {
  return addresses.find((address) => !address.includes(":")) ?? null;
}

function alert() {}
function dnsResolve(host) { return host ? firstIPv4(addressesOf(String(host))) : null; }
function dnsResolveEx(host) { return host ? addressesOf(String(host)).join(";") : ""; }
function myIpAddress() { return firstIPv4(addressesOf("")) ?? "127.0.0.1"; }
function myIpAddressEx() { return addressesOf("").join(";"); }
function isResolvable(host) { return dnsResolve(host) !== null; }
function isResolvableEx(host) { return dnsResolveEx(host) !== ""; }
function isPlainHostName(host) { return !/[.:]/.test(host); }
function dnsDomainIs(host, domain) { return host.endsWith(domain); }
function dnsDomainLevels(host) { return host.split(".").length - 1; }
function localHostOrDomainIs(host, whole) { return whole === host || whole.startsWith(`${host}.`); }
function convert_addr(address) { return address.split(".").reduce((sum, n) => (sum << 8) | n, 0); }

function isInNet(host, network, mask) {
  const address = /^\d+(\.\d+){3}$/.test(host) ? host : dnsResolve(host);
  if (!address) return false;
  return ((convert_addr(address) ^ convert_addr(network)) & convert_addr(mask)) === 0;
}

function isInNetEx(address, prefix) {
  const bitsOf = (text) => {
    const pad = (number, size) => number.toString(2).padStart(size, "0");
    if (!text.includes(":")) return text.split(".").map((part) => pad(+part, 8)).join("");
    const [head, tail = ""] = text.split("::").map((side) =>
      side.split(":").filter(Boolean).map((part) => pad(parseInt(part, 16), 16)).join(""));
    return head.padEnd(128 - tail.length, "0") + tail;
  };
  const [network, length] = prefix.split("/");
  const [ours, theirs] = [bitsOf(address), bitsOf(network)];
  return ours.length === theirs.length && ours.startsWith(theirs.slice(0, +length));
}

function shExpMatch(text, pattern) {
  const source = pattern.replaceAll(".", "\\.").replaceAll("*", ".*").replaceAll("?", ".");
  return new RegExp(`^${source}$`).test(text);
}

// The three tests of the clock take one value or two bounds, and perhaps "GMT" after them.
function clockFor(given) {
  const now = new Date();
  const isUniversal = given.at(-1) === "GMT" && given.pop();
  return isUniversal ? now : new Date(now - now.getTimezoneOffset() * 60000);
}

function isWithin(first, now, last) {
  return first <= last ? first <= now && now <= last : first <= now || now <= last;
}

function weekdayRange(...given) {
  const today = clockFor(given).getUTCDay();
  const days = given.map((name) => "SUN MON TUE WED THU FRI SAT".split(" ").indexOf(name));
  return isWithin(days[0], today, days.at(-1));
}

function timeRange(...given) {
  const now = clockFor(given);
  const size = Math.ceil(given.length / 2);
  const parts = [now.getUTCHours(), now.getUTCMinutes(), now.getUTCSeconds()].slice(0, size);
  const sum = (numbers) => numbers.reduce((total, number) => total * 60 + +number, 0);
  return isWithin(sum(given.slice(0, size)), sum(parts), sum(given.slice(-size)));
}

function dateRange(...given) {
  const now = clockFor(given);
  const months = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" ");
  const unitOf = (value) => (months.includes(value) ? 32 : value > 31 ? 512 : 1);
  const today = { 1: now.getUTCDate(), 32: now.getUTCMonth(), 512: now.getUTCFullYear() };
  const size = new Set(given.map(unitOf)).size;
  const [first, last] = [given.slice(0, size), given.slice(-size)];
  const sum = (values, read) => values.reduce((total, one) => total + unitOf(one) * read(one), 0);
  const stated = (value) => (months.includes(value) ? months.indexOf(value) : +value);
  return isWithin(sum(first, stated), sum(first, (one) => today[unitOf(one)]), sum(last, stated));
}
