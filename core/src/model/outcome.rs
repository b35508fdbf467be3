//! What a checker says of one output. `verdict` turns it into a verdict; reports draw its evidence.

use super::Evidence;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ruling {
    Accepted,
    /// A share of the case's points, from 0 to below 1.
    Partial(f64),
    Wrong,
    /// The checker itself failed, so nothing is known of the output.
    Failed,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub ruling: Ruling,
    /// May quote the contestant: reports escape it.
    pub message: String,
    pub evidence: Option<Evidence>,
    /// The checker's own figure, where that is no share of the case's points.
    pub points: Option<f64>,
}

impl Ruling {
    /// Of the case's points, from 0 to 1.
    pub fn share(self) -> f64 {
        match self {
            Self::Accepted => 1.0,
            Self::Partial(share) => share,
            Self::Wrong | Self::Failed => 0.0,
        }
    }
}

impl Outcome {
    pub fn new(ruling: Ruling, message: impl Into<String>) -> Self {
        Self { ruling, message: message.into(), evidence: None, points: None }
    }

    pub fn accepted() -> Self {
        Self::new(Ruling::Accepted, "")
    }

    pub fn wrong(message: impl Into<String>) -> Self {
        Self::new(Ruling::Wrong, message)
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(Ruling::Failed, message)
    }

    /// Whether it earns nothing, by the submission's fault or the checker's.
    pub fn is_rejection(&self) -> bool {
        matches!(self.ruling, Ruling::Wrong | Ruling::Failed)
    }

    pub fn with(self, evidence: Evidence) -> Self {
        Self { evidence: Some(evidence), ..self }
    }
}
