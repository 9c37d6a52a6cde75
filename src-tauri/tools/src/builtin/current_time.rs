use bobbin_domain::Approval;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::json;

use super::{BuiltIn, Group, property};
use crate::{Access, Output, Plan, Request};

pub static CURRENT_TIME: BuiltIn = BuiltIn {
    name: "current_time",
    group: Group::Time,
    title: "Check the time",
    done: "Checked the time",
    subject: "timezone",
    default_approval: Approval::Allow,
    access: Access::None,
    description: "Returns the current date, time and weekday.",
    required: &[],
    properties: || {
        let zone = "An IANA name such as Asia/Tokyo. Leave it out for the user's own time zone.";
        json!({ "timezone": property("string", zone) })
    },
    plan: |request| Box::pin(plan(request)),
};

async fn plan(request: Request) -> Result<Plan, String> {
    let zone = request.text("timezone");
    let work = Plan::run(async move |_| describe(Timestamp::now(), &zone).map(Output::from));
    Ok(work.unless_asking(request.leave_to("check the time", CURRENT_TIME.name, "")))
}

fn describe(now: Timestamp, zone: &str) -> Result<String, String> {
    let zone = match zone.trim() {
        "" => TimeZone::system(),
        name => TimeZone::get(name)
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
        assert_eq!(describe(now, "asia/tokyo").unwrap(), "2027-01-02T05:30:00+09:00 (Saturday, Asia/Tokyo)");
        assert!(describe(now, "Mars/Olympus").unwrap_err().contains("Mars/Olympus"));
    }
}
