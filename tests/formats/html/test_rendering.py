import pytest

from tests.formats.helpers import mail
from triage.formats import limits, links, parse_mail
from triage.formats.html import document


def html(body):
    return parse_mail(mail(body, "Content-Type: text/html; charset=utf-8"))


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("<p>One</p><p>&nbsp;</p><br><br><br><p>Two</p>", "One\n\nTwo"),
        ("<div><div>One</div></div><div>Two<br>Three<br><br>Four</div>", "One\nTwo\nThree\n\nFour"),
        ("<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>d", "a b\nc\nd"),
        ("<title>no</title>Fr<!-- x -->e<b>e</b><script>no()</script>\n  pi\u200blls", "Free pills"),
        ('Fr<span style="font-size:0">x</span>ee<font color=white>x</font>pills', "Free pills"),
        ('Fr<div style="display:none">x</div>ee', "Free"),
        ("<pre>one\ntwo</pre>three", "one\ntwo\n\nthree"),
        ("<pre>one\n<pre>two\n</pre>three\nfour</pre>", "one\n\ntwo\n\nthree\nfour"),
        ('<body link="white">Free <a href="http://a.example">unseen</a> pills', "Free pills"),
    ],
)
@pytest.mark.parametrize("padding", [0, 1_500])
def test_html_reads_as_it_is_shown(source, shown, padding):
    assert html(source + "<i></i>" * padding).text == shown


HIDING_STYLES = [
    *("display:none", "DISPLAY : NONE !important; display:block", "dis/**/play:none", r"displ\61y:none"),
    *("visibility:hidden", "visibility:collapse", "content-visibility:hidden"),
    *("opacity:0", "opacity:.02", "opacity:0%", "filter:opacity(0)"),
    *("font-size:0", "font-size:1px", "font-size:1pt", "font-size:0.05em", "font-size:5%", "font:0/0 a"),
    *("font:bold 1px Arial", "transform:scale(0)", "zoom:0.01"),
    *("height:0;overflow:hidden", "max-height:0px;overflow:hidden", "width:1px;height:1px;overflow:hidden"),
    *("line-height:0;overflow:hidden", "position:absolute;clip:rect(0,0,0,0)", "clip-path:inset(100%)"),
    *("position:absolute;left:-9999px", "position:fixed;top:-100em", "position:absolute;right:9999px"),
    *("position:absolute;left:-100%", "position:absolute;left:200vw", "position:absolute;top:9999px"),
    *("margin-left:-5000px", "margin:0 0 0 -5000px", "text-indent:-9999px", "transform:translateX(-9999px)"),
    *("color:#fff", "color:White", "color:#fefefe", "color:rgb(250,250,250)", "color:hsl(0,0%,100%)"),
    *("color:transparent", "color:rgba(0,0,0,0)", "color:#0000", "color:navy;background:#000080", "background:#000"),
    *("--ink:#fff;color:var(--ink)", "color:red;background-color:currentColor", "-webkit-text-fill-color:#fff"),
]
HIDING_MARKUP = [
    "<div hidden>{}</div>",
    '<font color="FFFFFF">{}</font>',
    '<table bgcolor="#123456"><tr><td><font color="#123456">{}</font></td></tr></table>',
    '<div style="background:#eee"><p><span style="color:#eee">{}</span></p></div>',
    '<div style="display:none"><p style="display:block;color:#000">{}</p></div>',
    '<div style="font-size:0"><p style="font-size:2em">{}</p></div>',
    '<div style="opacity:.2"><p style="opacity:.2">{}</p></div>',
    "<style>.a{{color:#fff}} p{{color:#000}}</style><p class=a>{}</p>",
    "<style>.a{{display:none!important}}</style><p class=a style='display:block'>{}</p>",
    "<style>:root{{--ink:white}} .a{{color:var(--ink)}}</style><p class=a>{}</p>",
    "<style><!-- @import 'x'; @media screen and (min-width:1px){{.a{{display:none}}}} --></style><p class=a>{}</p>",
    "<style>.a{{display:none}} @media print{{.a{{display:block}}}}</style><p class=a>{}</p>",
]
SELECTORS = ["#i", ".a.b", "u", "div u", "div > u", "i + u", "i ~ u", "[data-x='1']", "u:last-child", "q, .b"]
SELECTORS += [
    "div :not(i)",
    "u:nth-child(2)",
    "html body div u.a",
    "q::unknown, u",
    "div:has(u)",
    "div>*",
    "U.a",
    ".a:last-child",
]


@pytest.mark.parametrize(
    "wrapper",
    [f'<div style="{style}"><b>{{}}</b></div>' for style in HIDING_STYLES]
    + HIDING_MARKUP
    + [
        f"<style>{one}{{{{display:none}}}}</style><div><i></i><u id=i class='a b' data-x=1>{{}}</u></div>"
        for one in SELECTORS
    ],
)
def test_hidden_text_is_kept_apart(wrapper):
    message = html(f"{wrapper.format('good prose')}<h1>Offer</h1>")
    assert (message.text, message.hidden_text) == ("Offer", "good prose")


@pytest.mark.parametrize(
    "wrapper",
    [
        '<div style="font-size:0"><div style="display:inline-block;font-size:14px">{}</div></div>',
        '<style>.c{{font:1rem/1.5 Arial}}</style><div style="font-size:0;line-height:0"><p class=c>{}</p></div>',
        '<div style="font-size:0"><font size=2>{}</font></div>',
        '<div style="font-size:0"><table><tr><td>{}</td></tr></table></div>',
        '<div style="visibility:hidden"><p style="visibility:visible">{}</p></div>',
        '<table bgcolor="#222222"><tr><td style="color:#fff">{}</td></tr></table>',
        "<body bgcolor=black text=white><p>{}</p></body>",
        "<style>body{{background:#111}} p{{color:#fff}}</style><p>{}</p>",
        '<table><tr><td background="a.jpg" style="color:#fff">{}</td></tr></table>',
        '<div style="background:#fff url(data:image/png;base64,AA) no-repeat;color:#fff">{}</div>',
        '<div style="background-image:linear-gradient(red,blue)"><p style="color:#fff">{}</p></div>',
        '<div style="background:rgba(0,0,0,.6);color:#fff">{}</div>',
        '<div style="background:oklch(0.2 0 0);color:#fff">{}</div>',
        '<img src=a.jpg><div style="position:absolute;top:20px;color:#fff">{}</div>',
        '<div style="color:#fff;text-shadow:0 0 2px #000">{}</div>',
        '<div style="color:#fff"><a href="https://a.example">{}</a></div>',
        '<a href="https://a.example" style="background-color:#06c;color:#fff;mso-hide:all">{}</a>',
        '<p style="color:#ccc;font-size:8px;opacity:.7;margin:-20px">{}</p>',
        '<p style="line-height:1.5;overflow:hidden">{}</p>',
        '<p style="height:0;padding-bottom:56%;overflow:hidden">{}</p>',
        '<p style="position:absolute;left:50%;transform:translate(-50%,-50%)">{}</p>',
        '<table><tr><td style="width:1px;overflow:hidden">{}</td></tr></table>',
        "<style>@media only screen and (max-width:600px){{.w{{display:none!important}}}}</style><p class=w>{}</p>",
        "<style>@media (prefers-color-scheme:dark){{p{{color:#fff}}}}</style><p>{}</p>",
        "<style media=print>p{{display:none}}</style><p>{}</p>",
        "<style>[data-ogsc] p, p:hover{{color:#fff}} p::before{{display:none}}</style><p>{}</p>",
        "<style>p{{display:none}}</style><p style='display:block'>{}</p>",
        "<style>div p{{display:none}} @keyframes in{{from{{opacity:0}}}}</style><p>{}</p>",
        "<!--[if mso]><style>p{{display:none}}</style><![endif]--><p>{}</p>",
    ],
)
def test_an_honest_newsletter_loses_nothing(wrapper):
    message = html(wrapper.format("Spring sale"))
    assert (message.text, message.hidden_text) == ("Spring sale", "")


def test_pictures_and_links_count_only_where_they_are_seen():
    message = html(
        '<img src=a width=600><img src=b width=1 height=1><p style="visibility:hidden"><img src=c></p>'
        '<p hidden><img src=d><a href="https://decoy.example">x</a></p>'
        '<a href="https://Click.Shop.example/1">www.shop.example</a> '
        '<a href="http://evil.example">https://bank.example/in</a>'
    )
    assert (message.images, message.link_hosts) == (1, ("click.shop.example", "evil.example"))
    assert message.misleading_links == (("bank.example", "evil.example"),)
    assert [link.host for link in links(message)] == ["click.shop.example", "evil.example"]


def test_text_past_the_limit_on_tags_is_still_read():
    message = html("<p hidden>decoy</p>" + "<i></i>" * limits.HTML_TAGS + "<p>One</p><p>Two</p>")
    assert (message.text, message.hidden_text) == ("One\nTwo", "decoy")


@pytest.mark.parametrize("start", ["<html hidden>", "<body hidden>", "<style>*{display:none}</style>"])
def test_a_whole_page_can_be_hidden(start):
    message = html(f"{start}<p>decoy</p>")
    assert (message.text, message.hidden_text) == ("", "decoy")


def test_links_inside_links_are_bounded_in_number_and_length():
    nested = "".join(f'<a href="http://{number}.example"><table><td>' for number in range(900))
    found = links(html(nested + "word " * 5000))
    assert [link.host for link in found] == [f"{number}.example" for number in range(500)]
    assert max(len(link.shown) for link in found) <= 5000


def test_a_picture_in_a_comment_is_no_background_for_white_text():
    assert html('<!-- <img src="a.png"> -->Offer<p style="position:absolute;color:#fff">prose').text == "Offer"


def test_a_false_end_tag_does_not_lift_the_limit_on_attributes():
    attributes = " ".join(f"a{number}" for number in range(8000))
    (tree,) = document.parse(f'</ x="><p {attributes}>">')
    assert len(tree.css_first("p").attributes) == limits.HTML_ATTRIBUTES
