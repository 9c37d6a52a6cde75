use std::sync::LazyLock;

use bobbin_domain::Approval;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use crate::{Tool, ToolInfo, validator};

pub static TOOL: Tool = Tool {
    info: ToolInfo {
        name: "current_time",
        title: "Check the time",
        note: "today's date and time, in any time zone",
        done: "Checked the time",
        default_approval: Approval::Allow,
    },
    description: "Returns the current date, time and weekday.",
    parameters,
    validator: LazyLock::new(|| validator(&parameters())),
    start: |arguments| Box::pin(async move { describe(Timestamp::now(), arguments["timezone"].as_str()) }),
};

fn parameters() -> Value {
    json!({
        "type": "object",
        "properties": {
            "timezone": {
                "type": "string",
                "description": "An IANA name such as Asia/Tokyo. Leave it out for the user's own time zone.",
            },
        },
    })
}

fn describe(now: Timestamp, zone: Option<&str>) -> Result<String, String> {
    let zone = match zone.map(str::trim).filter(|name| !name.is_empty()) {
        None => TimeZone::system(),
        Some(name) => TimeZone::get(name)
            .map_err(|_| format!("There is no time zone named {name}. Use an IANA name such as Asia/Tokyo."))?,
    };
    Ok(now.to_zoned_datetime(zone).strftime("%Y-%m-%dT%H:%M:%S%:z (%A, %:Q)").to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_the_time_in_a_named_zone() {
        let now = "2027-01-01T20:30:00Z".parse().unwrap();
        assert_eq!(describe(now, Some("asia/tokyo")).unwrap(), "2027-01-02T05:30:00+09:00 (Saturday, Asia/Tokyo)");
        assert!(describe(now, Some("Mars/Olympus")).unwrap_err().contains("Mars/Olympus"));
    }
}
