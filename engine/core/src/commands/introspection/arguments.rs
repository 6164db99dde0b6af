//! Turns a row's syntax into the tree of arguments in COMMAND DOCS, from which redis-cli draws its hints.

use std::iter::Peekable;

use crate::protocol::Reply;

#[derive(Clone, Debug, PartialEq)]
struct Argument {
    shape: Shape,
    /// The keyword in front, as in `COUNT count`.
    token: Option<&'static str>,
    is_optional: bool,
    repeats: bool,
    repeats_token: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Shape {
    /// The token alone.
    Keyword,
    Value(&'static str),
    OneOf(Vec<Argument>),
    Block(Vec<Argument>),
}

pub fn describe(syntax: &'static str) -> Reply {
    Reply::array(fold_tokens(sequence(&mut symbols(syntax).peekable(), true)).iter().map(Argument::reply))
}

fn symbols(syntax: &'static str) -> impl Iterator<Item = &'static str> {
    const MARKS: [char; 6] = ['[', ']', '<', '>', '|', ' '];
    let pieces = syntax.split_inclusive(MARKS).flat_map(|piece| {
        let word = piece.trim_end_matches(MARKS);
        [word, &piece[word.len()..]]
    });
    pieces.filter(|symbol| !symbol.trim().is_empty())
}

/// Inside brackets a bar separates whole sequences. Outside, it joins only its two neighbours.
fn sequence(symbols: &mut Peekable<impl Iterator<Item = &'static str>>, is_outermost: bool) -> Vec<Argument> {
    let mut items: Vec<Argument> = Vec::new();
    while symbols.peek().is_some_and(|&next| is_outermost || !matches!(next, "]" | ">" | "|" | "...")) {
        let (mut found, repeats) = item(symbols);
        if is_outermost && symbols.peek() == Some(&"|") {
            let mut choices = vec![Argument::joining(found)];
            while symbols.next_if_eq(&"|").is_some() {
                choices.push(Argument::joining(item(symbols).0));
            }
            found = vec![Argument::new(Shape::OneOf(choices))];
        }
        if !repeats {
            items.extend(found);
            continue;
        }
        // In `x [x ...]` the brackets repeat what stands before them.
        let is_required = items.ends_with(&found);
        items.truncate(items.len() - if is_required { found.len() } else { 0 });
        let repeated = Argument::joining(found);
        let repeats_token = repeated.token.is_some();
        items.push(Argument { repeats: true, repeats_token, is_optional: !is_required, ..repeated });
    }
    items
}

/// One word or bracket. For a bracket that ends in dots: what is in it, and `true`.
fn item(symbols: &mut Peekable<impl Iterator<Item = &'static str>>) -> (Vec<Argument>, bool) {
    let argument = match symbols.next().unwrap_or_default() {
        opening @ ("[" | "<") => {
            let mut choices = vec![sequence(symbols, false)];
            while symbols.next_if_eq(&"|").is_some() {
                choices.push(sequence(symbols, false));
            }
            let count = choices.len();
            let repeats_all_choices = |last: &mut Argument| {
                last.repeats && matches!(&last.shape, Shape::OneOf(again) if again.len() == count)
            };
            // In `[a|b [a|b ...]]` the inner brackets say it all.
            let content = match choices[count - 1].pop_if(repeats_all_choices) {
                Some(repeated) => vec![repeated],
                None if count == 1 => choices.remove(0),
                None => {
                    vec![Argument::new(Shape::OneOf(choices.into_iter().map(Argument::joining).collect()))]
                }
            };
            let repeats = symbols.next_if_eq(&"...").is_some();
            symbols.next();
            if repeats {
                return (content, true);
            }
            Argument { is_optional: opening == "[", ..Argument::joining(content) }
        }
        word if word.contains(|letter: char| letter.is_ascii_lowercase()) => {
            Argument::new(Shape::Value(word))
        }
        word => Argument { token: Some(word), ..Argument::new(Shape::Keyword) },
    };
    (vec![argument], false)
}

/// A keyword becomes the token of the required argument after it.
fn fold_tokens(items: Vec<Argument>) -> Vec<Argument> {
    let mut folded: Vec<Argument> = Vec::new();
    for mut item in items {
        let is_plain_keyword = |last: &mut Argument| last.shape == Shape::Keyword && !last.is_optional;
        if item.token.is_none()
            && !item.is_optional
            && let Some(keyword) = folded.pop_if(is_plain_keyword)
        {
            item.token = keyword.token;
        }
        folded.push(item);
    }
    folded
}

impl Argument {
    fn new(shape: Shape) -> Self {
        Self { shape, token: None, is_optional: false, repeats: false, repeats_token: false }
    }

    fn joining(items: Vec<Self>) -> Self {
        let mut items = fold_tokens(items);
        if items.len() == 1 { items.remove(0) } else { Self::new(Shape::Block(items)) }
    }

    fn name(&self) -> String {
        match &self.shape {
            Shape::Value(name) => (*name).into(),
            Shape::Keyword => self.token.unwrap_or_default().to_ascii_lowercase(),
            Shape::OneOf(parts) | Shape::Block(parts) => {
                parts.iter().map(Self::name).collect::<Vec<_>>().join("-")
            }
        }
    }

    fn reply(&self) -> Reply {
        let (kind, parts) = match &self.shape {
            Shape::Keyword => ("pure-token", None),
            Shape::Value("key" | "key1" | "key2" | "newkey" | "source" | "destination") => ("key", None),
            Shape::Value(_) => ("string", None),
            Shape::OneOf(parts) => ("oneof", Some(parts)),
            Shape::Block(parts) => ("block", Some(parts)),
        };
        let flags = [
            ("optional", self.is_optional),
            ("multiple", self.repeats),
            ("multiple_token", self.repeats_token),
        ];
        let flags: Vec<_> =
            flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| Reply::status(flag)).collect();
        let fields = [
            ("name", Some(self.name().into())),
            ("type", Some(kind.into())),
            ("display_text", parts.is_none().then(|| self.name().into())),
            ("token", self.token.map(Reply::from)),
            ("flags", (!flags.is_empty()).then_some(Reply::Set(flags))),
            ("arguments", parts.map(|parts| Reply::array(parts.iter().map(Self::reply)))),
        ];
        Reply::map(fields.into_iter().filter_map(|(name, value)| Some((name, value?))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(syntax: &'static str) -> Vec<Argument> {
        fold_tokens(sequence(&mut symbols(syntax).peekable(), true))
    }

    fn hint(items: &[Argument], separator: &str) -> String {
        let one = |item: &Argument| {
            let body = match &item.shape {
                Shape::Keyword => String::new(),
                Shape::Value(name) => (*name).into(),
                Shape::OneOf(parts) => hint(parts, "|"),
                Shape::Block(parts) => hint(parts, " "),
            };
            let once = format!("{} {body}", item.token.unwrap_or_default()).trim().to_owned();
            let again = if item.repeats_token { &once } else { &body };
            let all = if item.repeats { format!("{once} [{again} ...]") } else { once.clone() };
            if item.is_optional { format!("[{all}]") } else { all }
        };
        items.iter().map(one).collect::<Vec<_>>().join(separator)
    }

    #[test]
    fn every_syntax_can_be_written_back_from_its_tree() {
        let unfaithful: Vec<_> = crate::table::all()
            .map(|(_, command)| (command.name, command.syntax, hint(&parse(command.syntax), " ")))
            .filter(|(_, syntax, written)| syntax.replace(['<', '>'], "") != *written)
            .collect();
        assert!(unfaithful.is_empty(), "{unfaithful:#?}");
    }

    #[test]
    fn repeated_words_become_one_argument_under_their_keyword() {
        let [pairs] = &parse("FIELDS field value [field value ...]")[..] else { panic!("one argument") };
        assert_eq!((pairs.token, pairs.repeats, pairs.repeats_token), (Some("FIELDS"), true, false));
        assert_eq!(pairs.name(), "field-value");
    }
}
