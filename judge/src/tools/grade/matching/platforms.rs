//! The names that learning platforms give to the files and folders of a download.

use super::names::{is_number, split_ending};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    Moodle,
    Canvas,
    Blackboard,
    Brightspace,
    /// Moodle's Virtual Programming Lab.
    Vpl,
}

#[derive(Debug, PartialEq)]
pub struct PlatformName<'a> {
    pub platform: Platform,
    pub person: &'a str,
    /// Tells namesakes apart.
    pub id: &'a str,
    /// Grows with time: Canvas's number for the upload, or the digits of an attempt's date.
    pub upload: Option<u64>,
    pub is_late: bool,
    /// The assignment's, if the name has it.
    pub title: &'a str,
    /// The file's own name; empty for a folder.
    pub rest: &'a str,
    /// The platform wrote it, as Blackboard does a receipt.
    pub is_record: bool,
}

const STAMP: &str = "2026-10-05-14-30-00";
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";

impl<'a> PlatformName<'a> {
    fn new(platform: Platform, person: &'a str, id: &'a str, rest: &'a str) -> Self {
        Self {
            platform,
            person,
            id,
            upload: None,
            is_late: false,
            title: "",
            rest,
            is_record: false,
        }
    }

    /// Of the first part of `path`. Anyone might name a file as Canvas does, so that counts only
    /// where a person `is_due`. `titles` are the starts of all names from Blackboard.
    pub fn of(path: &'a [String], is_due: bool, titles: &[&str]) -> Option<Self> {
        let name = path.first()?;
        (Self::moodle(name))
            .or_else(|| Self::blackboard(name, titles))
            .or_else(|| Self::brightspace(name))
            .or_else(|| Self::vpl(name, path.get(1)?))
            .or_else(|| Self::canvas(name).filter(|_| is_due))
    }

    /// `Ana Pop_12345_assignsubmission_file`, and perhaps `_sum.c` after it.
    fn moodle(name: &'a str) -> Option<Self> {
        let (owner, plugin) = name.split_once("_assignsubmission_")?;
        let (person, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id))?;
        let rest = plugin.split_once('_').map_or("", |(_, rest)| rest);
        Some(Self::new(Platform::Moodle, if person.is_empty() { id } else { person }, id, rest))
    }

    /// `popana_LATE_123_4567_sum.c`, or `popana_123_text.html` for what was typed in. Under
    /// anonymous grading, `LATE_anon_k2LmN_4567_sum.c`.
    fn canvas(name: &'a str) -> Option<Self> {
        let with = |person, id, is_late, rest: &'a str| {
            let (upload, rest) = match rest {
                "text.html" | "link.html" => (0, rest),
                _ => rest.split_once('_').and_then(|(n, rest)| Some((n.parse().ok()?, rest)))?,
            };
            let own = Self::new(Platform::Canvas, person, id, rest);
            (!rest.is_empty()).then_some(Self { upload: Some(upload), is_late, ..own })
        };
        let on_time = name.strip_prefix("LATE_").unwrap_or(name);
        let anonymous = on_time.strip_prefix("anon_").and_then(|rest| rest.split_once('_'));
        if let Some((id, rest)) = anonymous.filter(|(id, _)| id.len() == 5) {
            return with(&on_time[.."anon_".len() + id.len()], id, on_time != name, rest);
        }
        name.match_indices('_').find_map(|(place, _)| {
            let (id, rest) = name[place + 1..].split_once('_').filter(|(id, _)| is_number(id))?;
            let owner = &name[..place];
            let late = owner.strip_suffix("_LATE").or(owner.strip_suffix("_late"));
            let own = with(late.unwrap_or(owner), id, late.is_some(), rest)?;
            // A name that starts with a date, as `2024_01_15_ana.c`, is not one.
            let is_date = owner.len() == 4 && id.len() == 2 && own.upload <= Some(31);
            let is_name =
                own.person.contains(char::is_alphabetic) || is_number(own.person) && !is_date;
            is_name.then_some(own)
        })
    }

    /// `Week 3_apop_attempt_2026-10-05-14-30-00_sum.c`, and the same with only `.txt` for a receipt.
    fn blackboard(name: &'a str, titles: &[&str]) -> Option<Self> {
        let (start, upload, rest) = blackboard_parts(name)?;
        // A title and a user's name may both hold a `_`. The title is what others' names have too.
        let is_shared = |&place: &usize| {
            let mut same = titles.iter().filter(|other| other.starts_with(&start[..=place]));
            same.any(|other| *other != start)
                && titles.iter().all(|other| {
                    other.starts_with(&start[..=place])
                        || other.split('_').next() != start.split('_').next()
                })
        };
        let joints = || start.rmatch_indices('_').map(|(place, _)| place);
        let place = joints().find(is_shared).or(joints().next())?;
        let person = &start[place + 1..];
        let own = Self::new(Platform::Blackboard, person, person, rest.trim_start_matches('_'));
        Some(Self {
            upload: Some(upload),
            title: &start[..place],
            is_record: rest == ".txt",
            ..own
        })
    }

    /// `12345-67890 - Ana Pop - Oct 5, 2026 230 PM`, and perhaps ` - sum.c` after it.
    fn brightspace(name: &'a str) -> Option<Self> {
        let (numbers, rest) = name.split_once(" - ")?;
        let (id, _) =
            numbers.split_once('-').filter(|(id, own)| is_number(id) && is_number(own))?;
        let (person, rest) = rest.split_once(" - ").or(rest.split_once("- "))?;
        let (date, rest) = rest.split_once(" - ").unwrap_or((rest, ""));
        Some(Self {
            upload: written_date(date),
            ..Self::new(Platform::Brightspace, person, id, rest)
        })
    }

    /// `Pop Ana 123`, perhaps with a user's name after it, around a folder for each attempt.
    fn vpl(name: &'a str, attempt: &str) -> Option<Self> {
        let is_record = split_ending(attempt).1 == ".ceg";
        let upload = Some(stamp(attempt.trim_end_matches(".ceg"))?);
        let id = name.split(' ').skip(1).find(|word| is_number(word))?;
        let person = name.split_once(&format!(" {id}"))?.0;
        Some(Self { upload, is_record, ..Self::new(Platform::Vpl, person, id, "") })
    }
}

/// The title with the user's name, the date, and what follows.
pub fn blackboard_parts(name: &str) -> Option<(&str, u64, &str)> {
    name.match_indices('_').find_map(|(place, _)| {
        let (date, rest) = name[place + 1..].split_at_checked(STAMP.len())?;
        // The word before the date is `attempt` in the course's language.
        Some((name[..place].rsplit_once('_')?.0, stamp(date)?, rest))
    })
}

fn stamp(text: &str) -> Option<u64> {
    let is_shaped = text.split('-').map(str::len).eq(STAMP.split('-').map(str::len));
    text.replace('-', "").parse().ok().filter(|_| is_shaped)
}

/// `Oct 5, 2026 230 PM` or `5 October 2026 1430`. Any other form leaves the attempts in no order.
fn written_date(text: &str) -> Option<u64> {
    let text = text.to_lowercase().replace([':', '_'], "");
    let words: Vec<&str> =
        text.split([' ', ',', '\u{202f}']).filter(|word| !word.is_empty()).collect();
    let month = MONTHS.split(' ').position(|own| words.iter().any(|word| word.starts_with(own)))?;
    let numbers: Vec<u64> = words.iter().filter_map(|word| word.parse().ok()).collect();
    let [day @ ..=31, year @ ..=9999, time @ ..=2359] = numbers[..] else { return None };
    let time = match *words.last()? {
        "am" => time % 1200,
        "pm" => time % 1200 + 1200,
        _ => time,
    };
    Some((((year * 100 + month as u64 + 1) * 100 + day) * 10_000 + time) * 100)
}
