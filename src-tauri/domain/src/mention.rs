//! Addressing agents with `@name`.

use crate::Agent;

/// Further down, an `@` is more likely in something that was pasted.
const OPENING_BYTES: usize = 500;

/// What follows the name, if the text begins with it. A space in it may be written as `_` or `-`, or left out.
fn after_name<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let mut rest = text;
    for (index, word) in name.split(' ').enumerate() {
        rest = rest.strip_prefix([' ', '_', '-']).filter(|_| index > 0).unwrap_or(rest);
        let (start, after) = rest.split_at_checked(word.len())?;
        rest = Some(after).filter(|_| crate::same_name(start, word))?;
    }
    Some(rest).filter(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '/'))
}

/// The agents that the message's first line names, outside code, each once.
pub fn mentioned<'a>(text: &str, agents: &'a [Agent]) -> Vec<&'a Agent> {
    let line = text.trim_start().lines().next().unwrap_or_default();
    let mut found: Vec<&Agent> = Vec::new();
    for prose in line[..line.floor_char_boundary(OPENING_BYTES)].split('`').step_by(2) {
        for (at, _) in
            prose.match_indices('@').filter(|(at, _)| !prose[..*at].ends_with(|c: char| c.is_ascii_alphanumeric()))
        {
            let named =
                agents.iter().filter_map(|agent| Some((after_name(&prose[at + 1..], &agent.spec.name)?.len(), agent)));
            let longest = named.min_by_key(|(rest, _)| *rest).map(|(_, agent)| agent);
            found.extend(longest.filter(|agent| !found.contains(agent)));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{AgentId, AgentSpec, RevisionId};

    #[test]
    fn names_are_found_in_prose_and_not_in_addresses_code_or_later_lines() {
        let agents = ["Ed", "Ed Smith", "Ёж"].map(|name| Agent {
            id: AgentId::generate(),
            revision: RevisionId::generate(),
            is_default: false,
            is_trusted: true,
            spec: AgentSpec { name: name.into(), ..AgentSpec::default() },
        });
        let names =
            |text| mentioned(text, &agents).into_iter().map(|agent| agent.spec.name.as_str()).collect::<Vec<_>>();
        assert_eq!(names("@ed_smith, @ёж and @Ed: hi @ED"), ["Ed Smith", "Ёж", "Ed"]);
        assert_eq!(names("me@ed.com `@Ed` @Edward @ed/package\n@Ed"), [""; 0]);
    }
}
