//! Just enough of a DOM to apply patches as the window does, written apart from the crate's own reader of HTML.

use bobbin_render::Patch;

#[derive(Debug, PartialEq)]
enum Node {
    Text(Vec<u16>),
    Element { tag: String, content: Dom },
}

#[derive(Debug, Default, PartialEq)]
pub struct Dom(Vec<Node>);

impl Dom {
    pub fn parse(mut html: &str) -> Self {
        Self::parse_until(&mut html, "")
    }

    fn parse_until(html: &mut &str, parent: &str) -> Self {
        let mut nodes = Vec::new();
        while !html.is_empty() {
            let Some(rest) = html.strip_prefix('<') else {
                let (text, rest) = html.split_at(html.find('<').unwrap_or(html.len()));
                let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#13;", "\r"), ("&amp;", "&")];
                let text = entities.iter().fold(text.to_owned(), |text, (entity, plain)| text.replace(entity, plain));
                nodes.push(Node::Text(text.encode_utf16().collect()));
                *html = rest;
                continue;
            };
            let (tag, rest) = rest.split_once('>').unwrap();
            *html = rest;
            if let Some(closed) = tag.strip_prefix('/') {
                assert_eq!(closed, parent, "tags are not balanced");
                return Self(nodes);
            }
            let name = tag.split(' ').next().unwrap();
            let is_void = tag.ends_with('/') || ["br", "hr", "input"].contains(&name);
            let content = if is_void { Self::default() } else { Self::parse_until(html, name) };
            nodes.push(Node::Element { tag: tag.to_owned(), content });
        }
        assert_eq!(parent, "", "an element is not closed");
        Self(nodes)
    }

    pub fn apply(&mut self, patch: &Patch) {
        let Self(nodes) = patch.path.iter().fold(self, |dom, &index| match &mut dom.0[index] {
            Node::Element { content, .. } => content,
            Node::Text(_) => panic!("{patch:?} leads into text"),
        });
        let mut added = Self::parse(&patch.html).0.into_iter().peekable();
        let mut dropped = nodes.split_off(patch.keep).into_iter();
        if patch.text > 0 {
            let Some(Node::Text(text)) = dropped.next() else { panic!("{patch:?} keeps text that is not there") };
            let mut text = text[..patch.text].to_vec();
            if let Some(Node::Text(more)) = added.next_if(|node| matches!(node, Node::Text(_))) {
                text.extend(more);
            }
            nodes.push(Node::Text(text));
        }
        nodes.extend(added);
    }

    /// As `textContent`.
    pub fn text(&self) -> String {
        let text = |node: &Node| match node {
            Node::Text(text) => String::from_utf16(text).unwrap(),
            Node::Element { content, .. } => content.text(),
        };
        self.0.iter().map(text).collect()
    }

    pub fn depth(&self) -> usize {
        let depth = |node: &Node| if let Node::Element { content, .. } = node { content.depth() + 1 } else { 0 };
        self.0.iter().map(depth).max().unwrap_or(0)
    }
}
