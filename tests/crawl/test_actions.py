import pytest

from core.semantics.actions import Action, find_action, find_link_action
from tests.crawl.pages import links, moved, typed

URLS = {
    Action.TOKEN: """x?_wpnonce=80d3982a66 x?csrfmiddlewaretoken=a x?id=3&token=9f8e7d6c5b x?sesskey=Zq
        x?hash=1a2b3c4d x?id=1&auth=0c1d2e3f4a5b x?0123456789abcdef0123456789abcdef=1 a.gif?nonce=1
        basket/form_key/Zk3jd8Hs7dGa61Lq/ x?authenticity_token=abcDefGhi%2B""",
    Action.NAMED: """x?action=spamcomment x?action=frobnicate x?do=userDelete&id=1 x?task=items.publish
        x?tx_shop[action]=order x?bulk_action=7 x?action=mark_read x?action=add_to_list x?op=promote
        x?delete=5 x?add-to-cart=12 x?remove_item=ab12 x?logout x?mode=lock&t=4 x?what=approve
        logout Account/LogOff users/sign_out wiki/Special:UserLogout logout.html konto/abmelden
        comments/7/spam comments/7/approve/ posts/7/move/up t/0b9e6f1c-11aa-4c7e/close mug_3/like
        vote/7 vote.php?id=7 delete_invoice.php?id=3 item/delete plugins/gallery/activate
        clear-cache empty-trash mark-all-as-read 7/delete-invoice #/items/7/archive a.gif?do=wipe
        x/7/l%C3%B6schen comments/7/delete.html 7/delete 7/delete-comment.html
        7/delete-invoice.html 7/publish-post.html delete-invoice.html?id=7 bulk/app/model/publish/?id=3""",
    Action.EDITOR: "pages/3/edit/ edit?id=3 x?action=edit",
    None: """x?action=view x?action=history x?do=showthread x?task=article.list x?action= x?task=12
        x?paged=2 x?start=20&sort=-date x?block=2 x?q=delete x?post_status=trash x?transaction=91
        x?page_token=CiAKGjBp9 x?nextToken=a1b2c3d4 x?cursor=9f8e7d6c5b x?token=ETH x?key=price
        app.js?hash=1a2b3c4d photo.jpg?token=9f8e7d6c5b icons/trash.svg js/delete.js a.css?v=9f8e7d6c
        how-to-delete-a-branch blog/delete-facebook 12/how-to-remove-stains wiki/Delete tags/delete
        docs/api/remove.html blog-outline delivery/model catalog-offers deleted-items what-is-csrf
        products/12/star-wars products/12/teapot users/3/followers archive/12 blog/archive block/9
        2024/05/lock/ archive?page=2 guide/install 3/install/index.html edit.php?paged=2 article/1/change/ x#delete
        15/sql-delete.html 15/sql-rollback-to.html""",
}


@pytest.mark.parametrize(
    ("path", "kind"), [(path, kind) for kind, paths in URLS.items() for path in paths.split()]
)
def test_what_a_url_says(path, kind):
    assert find_action(f"http://delete.example/{path}") is kind


@pytest.mark.parametrize(
    ("url", "label", "attributes", "kind"),
    [
        ("x", "", {"data-method": "DELETE", "data-confirm": "Sure?"}, Action.METHOD),
        ("x", "", {"data-hx-post": "x"}, Action.METHOD),
        ("x", "", {"onclick": "form.submit(); return false"}, Action.METHOD),
        ("x", "", {"onclick": "return confirm('Sure?')"}, Action.ANNOUNCED),
        ("x", "", {"data-turbo-confirm": "Sure?"}, Action.ANNOUNCED),
        ("bye", "Sign out (ann)", {}, Action.ANNOUNCED),
        ("x/3", "Löschen", {}, Action.ANNOUNCED),
        ("x", "Mark all as read", {}, Action.ANNOUNCED),
        ("x?c=3&s=1", "Spam", {}, Action.ANNOUNCED),
        ("x", "", {"data-method": "get", "data-post": "12", "hx-get": "x"}, None),
        ("x?o=3", "Toggle sorting", {}, None),
        ("x/3", "Deleted items", {}, None),
        ("x/3", "Remove stains from wool", {}, None),
        ("x?page_id=3", "Archive", {}, None),
        ("api/remove.html", "remove", {}, None),
    ],
)
def test_what_a_link_says(url, label, attributes, kind):
    assert find_link_action(url, label, attributes.items()) is kind


def test_no_way_leads_a_crawl_to_an_action(serve, crawl):
    sitemap = "<urlset><url><loc>/3/approve</loc></url><url><loc>/asks</loc></url></urlset>"
    page = links("hop", "a?paged=2") + "<img src='pixel?action=track'>"
    page += """<a href=asks onclick="return confirm('Sure?')">Go</a><a href=put hx-put=put>Go</a>"""
    routes = {"/": page, "/a": "<img src=asks>", "/hop": moved("x?nonce=1f")}
    routes |= {"/robots.txt": moved("logout"), "/sitemap.xml": typed("text/xml", sitemap)}
    found = crawl(site := serve(routes))
    assert {url: found[url]["reason"] for url in found.having("skipped")} == {
        "x?nonce=1f": Action.TOKEN,
        "pixel?action=track": Action.NAMED,
        "3/approve": Action.NAMED,
        "asks": Action.ANNOUNCED,
        "put": Action.METHOD,
    }
    asked = {path for path in site.requests if "pagelens-probe" not in path}
    assert asked == {"/", "/robots.txt", "/sitemap.xml", "/hop", "/a?paged=2"}
    assert found.summary.complete and found.summary.unchecked == {"skipped as possible actions": 5}


def test_an_address_for_another_method_is_still_a_page_if_a_plain_link_leads_there(serve, crawl):
    page = "<a href=1 data-method=delete>Delete</a><a href=2 data-method=delete>Delete</a>"
    site = serve({"/": page + links(1, "a"), "/a": links(2), "/1": "", "/2": ""})
    assert crawl(site).having("ok") == {"", "1", "a", "2"}


def test_the_start_address_and_allowed_urls_are_opened(serve, crawl):
    site = serve({"/": links("?action=about", "?action=drop")})
    crawl(f"{site}?action=first", allow=("=about",))
    assert [path for path in site.requests if "?" in path] == ["/?action=first", "/?action=about"]
