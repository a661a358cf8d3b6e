// The shop has no server, so the search page draws its own results.
const PRODUCTS = [ // name, price, old price, rating
  ["Morning Mug", "£14.00", "", "4.8"],
  ["Reading Lamp", "£89.00", "£111.00", "4.6"],
  ["Meadow Vase", "£32.00", "", "4.9"],
  ["Round Teapot", "£42.00", "", "4.4"],
  ["Workshop Stool", "£115.00", "", "4.7"],
  ["Station Wall Clock", "£54.00", "", "4.2"],
  ["Windowsill Planter", "£22.00", "£28.00", "4.5"],
  ["Fruit Bowl", "£34.00", "", "4.8"],
  ["Espresso Cup", "£9.50", "", "4.6"],
  ["Bedside Lamp", "£64.00", "", "4.9"],
  ["Bud Vase", "£18.50", "", "4.4"],
  ["Teapot for Two", "£36.00", "£45.00", "4.7"],
  ["Counter Stool", "£149.00", "£186.00", "4.2"],
  ["Kitchen Clock", "£38.00", "", "4.5"],
  ["Herb Pot", "£11.50", "", "4.8"],
  ["Serving Bowl", "£29.00", "", "4.6"],
  ["Camp Mug", "£12.00", "", "4.9"],
  ["Studio Table Lamp", "£129.00", "", "4.4"],
  ["Tall Stem Vase", "£46.00", "£58.00", "4.7"],
  ["Cast Iron Teapot", "£58.00", "", "4.2"],
  ["Low Stool", "£79.00", "", "4.5"],
  ["Silent Sweep Clock", "£67.50", "", "4.8"],
  ["Floor Planter", "£74.00", "", "4.6"],
  ["Deep Salad Bowl", "£41.00", "£51.00", "4.9"],
];
const PER_PAGE = 8;

function card([name, price, oldPrice, rating]) {
  const slug = name.toLowerCase().replaceAll(" ", "-");
  return `<li class="product">
    <img src="pictures/${slug}.svg" alt="${name}" width="320" height="190">
    <h2 class="title"><a href="products/${slug}.html">${name}</a></h2>
    <p class="prices"><span class="price">${price}</span>${oldPrice && ` <del class="old-price">${oldPrice}</del>`}</p>
    <p class="rating">${rating}</p>
    <button type="button">Add to basket</button>
  </li>`;
}

function pager(term, page, pages) {
  const to = (number) => `?${new URLSearchParams({ q: term, page: number })}`;
  const numbers = Array.from({ length: pages }, (_, at) =>
    at + 1 === page ? `<span aria-current="page">${page}</span>` : `<a href="${to(at + 1)}">${at + 1}</a>`);
  return numbers.join(" ") + (page < pages ? ` <a href="${to(page + 1)}" rel="next">Next</a>` : "");
}

const asked = new URLSearchParams(location.search);
const term = asked.get("q") ?? "";
const found = PRODUCTS.filter(([name]) => name.toLowerCase().includes(term.trim().toLowerCase()));
const [page, pages] = [Number(asked.get("page")) || 1, Math.ceil(found.length / PER_PAGE)];
const first = (page - 1) * PER_PAGE;
const shown = found.slice(first, first + PER_PAGE);

document.querySelector("input[name=q]").value = term;
document.querySelector("h1").textContent = `Results for “${term}”`;
document.querySelector(".count").textContent = shown.length
  ? `Showing ${first + 1}–${first + shown.length} of ${found.length} product${found.length > 1 ? "s" : ""}`
  : "No products found";
document.querySelector(".products").innerHTML = shown.map(card).join("");
if (pages > 1) document.querySelector(".pager").innerHTML = pager(term, page, pages);
