//! The directives that say how an embed shows a transcript. They change no reply. `docs/embedding.md` describes them.

use crate::cli::is_usable_name;

const VIEWS: &[&str] =
    &["pubsub", "queues", "transactions", "scripts", "keys", "race", "disk", "servers", "clock", "timeline"];

/// Nothing if there is no option of that name. An error says how the option is written.
pub fn check_option(name: &str, value: &str) -> Option<Result<(), String>> {
    let value = value.trim();
    let is_among = |word: &str, known: &[&str]| known.iter().any(|it| it.eq_ignore_ascii_case(word));
    let (holds, form) = match name {
        "views" => {
            let mut words = value.split([' ', '\t', '\n', ',']).filter(|word| !word.is_empty()).peekable();
            let are_views = words.peek().is_some() && words.all(|word| is_among(word, VIEWS));
            (are_views || is_among(value, &["none"]), format!("none, or any of {}", VIEWS.join(", ")))
        }
        "play" => (is_among(value, &["steps", "all"]), "steps or all".into()),
        "theme" => (is_among(value, &["light", "dark"]), "light or dark".into()),
        "lang" => {
            let is_subtag =
                |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
            (value.split(['-', '_']).all(is_subtag), "a language tag, such as en, zh-Hans or zh-Hant".into())
        }
        "join" => (is_usable_name(value), "a name of up to 24 letters, digits, `_`, `-` and `.`".into()),
        _ => return None,
    };
    Some(if holds { Ok(()) } else { Err(format!("`{name}` takes {form}")) })
}
