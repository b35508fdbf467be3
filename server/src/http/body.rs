//! Reads a request's body and makes an answer's, within the server's memory.

use axum::body::{Bytes, HttpBody};
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use tokio::sync::MutexGuard;
use tokio::time::timeout_at;

use super::Failure;
use super::connection::Deadline;
use crate::App;
use crate::memory::{FREE_BYTES, MEDIUM_BYTES, Share};

/// A request's body. Drop it before waiting for a result.
pub struct Upload<'a> {
    pub bytes: Vec<u8>,
    share: Share,
    _turn: Option<MutexGuard<'a, ()>>,
}

pub struct JsonBytes(Bytes);

impl App {
    /// Takes JSON whatever type it claims, as `curl -d` calls JSON a form.
    pub async fn read_body(&self, request: Request) -> Result<Upload<'_>, Failure> {
        let (mut body, cap) = (request.into_body(), self.caps.max_request_bytes());
        let declared = body.size_hint().exact().map(|bytes| bytes as usize);
        let (mut bytes, mut received, mut deadline) = (Vec::new(), 0, Deadline::new());
        let (mut share, mut room) = (Share::default(), FREE_BYTES);
        let too_slow =
            |_| Failure::usage(StatusCode::REQUEST_TIMEOUT, "the request came too slowly");
        while let Some(frame) = timeout_at(deadline.0, body.frame()).await.map_err(too_slow)? {
            let broken = |cause| Failure::bad_request(format!("cannot read the request: {cause}"));
            let part = frame.map_err(broken)?.into_data().unwrap_or_default();
            received += part.len();
            deadline.earn(part.len());
            if received > cap {
                let why = format!(
                    "the request is over this server's cap of {} MiB",
                    self.caps.max_request_mib
                );
                return Err(Failure::usage(StatusCode::PAYLOAD_TOO_LARGE, why));
            }
            // It is still read up to the cap, as many clients hear no refusal while they are sending.
            if declared > Some(cap) {
                continue;
            }
            if received > room {
                room =
                    declared.unwrap_or(if received <= MEDIUM_BYTES { MEDIUM_BYTES } else { cap });
                (share, deadline) = (self.memory.share(room).await?, Deadline::new());
                bytes.reserve_exact(room - bytes.len());
            }
            bytes.extend_from_slice(&part);
        }
        let turn = self.memory.turn_to_copy(bytes.len()).await;
        let most = self.caps.max_json_values();
        if values_in(&bytes) > most {
            let cases = self.caps.max_cases;
            let why =
                format!("it has over {most} JSON values, and this server takes {cases} cases");
            return Err(Failure::invalid(why).with_id(judge::Request::id_in(&bytes)));
        }
        Ok(Upload { bytes, share, _turn: turn })
    }

    /// Awaits `json`, which reads from the database, once there is room for about `most_bytes` of it.
    pub async fn answer(
        &self,
        most_bytes: usize,
        json: impl Future<Output = Result<Vec<u8>, Failure>>,
    ) -> Result<JsonBytes, Failure> {
        let share = self.memory.share(most_bytes).await?;
        let _turn = self.memory.turn_to_copy(most_bytes).await;
        Ok(JsonBytes(share.holding(json.await?)))
    }
}

impl Upload<'_> {
    /// For a handler that goes on holding as many bytes while it waits.
    pub fn into_share(self) -> Share {
        self.share
    }
}

impl AsRef<[u8]> for JsonBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl IntoResponse for JsonBytes {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, "application/json")], self.0).into_response()
    }
}

/// About how many values JSON has. Parsed, each takes up to 300 bytes, however few it is written in.
fn values_in(json: &[u8]) -> usize {
    let (mut count, mut is_in_string, mut bytes) = (0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' | b'{' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}
