//! Renders a statement's Markdown as HTML that is safe to put in a page.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// The statement's own HTML shows as text. An image gives way to its description, and a link stays
/// one only if it is to an `http` or `https` address.
pub fn to_html(markdown: &str) -> String {
    let mut kept_links = Vec::new();
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let events = Parser::new_ext(markdown, options).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
        Event::Start(Tag::Link { ref dest_url, .. }) => {
            let is_kept = ["http://", "https://"].iter().any(|start| dest_url.starts_with(start));
            kept_links.push(is_kept);
            is_kept.then_some(event)
        }
        Event::End(TagEnd::Link) => kept_links.pop()?.then_some(event),
        event => Some(event),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_markdown_makes_markup() {
        for (markdown, html) in [
            ("*a* <b onclick=x>", "<p><em>a</em> &lt;b onclick=x&gt;</p>\n"),
            ("<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt;</p>\n"),
            ("[a](javascript:x) ![b](http://c.test/d.png)", "<p>a b</p>\n"),
            ("[a](<https://b.test/\"c>)", "<p><a href=\"https://b.test/%22c\">a</a></p>\n"),
        ] {
            assert_eq!(to_html(markdown), html);
        }
    }
}
