//! The table of parameters, read from `parameters.txt`.

use std::sync::LazyLock;

#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    /// Usually the name that it had in an older Redis.
    pub alias: Option<&'static str>,
    /// Which values it takes, such as `integer 1 64`.
    pub rule: &'static str,
    pub default: &'static str,
    /// It is stored, and changes nothing.
    pub is_inert: bool,
}

impl Parameter {
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        std::iter::once(self.name).chain(self.alias)
    }

    /// Why CONFIG SET refuses it whatever the value.
    pub fn lock(&self) -> Option<&'static str> {
        matches!(self.rule, "immutable" | "protected").then_some(self.rule)
    }
}

static PARAMETERS: LazyLock<Vec<Parameter>> = LazyLock::new(|| {
    let mut is_inert = false;
    let lines = include_str!("parameters.txt").lines().filter(|line| !line.starts_with('#'));
    let rows = lines.filter_map(|line| {
        is_inert |= line == "[inert]";
        let mut columns = line.split('|').map(str::trim);
        let mut names = columns.next()?.split(' ');
        let (name, alias) = (names.next()?, names.next());
        Some(Parameter { name, alias, rule: columns.next()?, default: columns.next()?, is_inert })
    });
    rows.collect()
});

pub fn all() -> &'static [Parameter] {
    &PARAMETERS
}

/// Finds a parameter by either of its names, in any letter case.
pub fn find(name: &[u8]) -> Option<&'static Parameter> {
    all().iter().find(|parameter| parameter.names().any(|known| name.eq_ignore_ascii_case(known.as_bytes())))
}
