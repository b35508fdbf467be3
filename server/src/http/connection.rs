//! Takes connections, up to a cap, and closes those whose clients stop sending or reading.

use std::io::{self, IoSlice};
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{Instant, Sleep, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

/// Further clients wait in the kernel's backlog.
const MAX_CONNECTIONS: u32 = 2048;
const MAX_HEAD_BYTES: usize = 32 * 1024;
/// For a request's head, on an idle connection too, and for any pause in a body.
pub const PATIENCE: Duration = Duration::from_secs(15);
const SLOWEST_BYTES_PER_SECOND: f64 = 32.0 * 1024.0;

/// When to give up on a body: after a pause of `PATIENCE`, or once a trickle is that far behind.
pub struct Deadline(pub Instant);

impl Deadline {
    pub fn new() -> Self {
        Self(Instant::now() + PATIENCE)
    }

    pub fn earn(&mut self, bytes: usize) {
        let earned = Duration::from_secs_f64(bytes as f64 / SLOWEST_BYTES_PER_SECOND);
        self.0 = (self.0 + earned).min(Self::new().0);
    }
}

/// Serves until `stopping`, and then until the answers that are under way have been sent.
pub async fn serve(listener: TcpListener, router: Router, stopping: CancellationToken) {
    if let Ok(address) = listener.local_addr() {
        log!("listening on http://{address}");
    }
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS as usize));
    let accept = async || (places.clone().acquire_owned().await, listener.accept().await);
    while let Some((place, accepted)) = stopping.run_until_cancelled(accept()).await {
        let Ok((stream, _)) = accepted else {
            // As when there are too many open files.
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        let (router, stopping) = (router.clone(), stopping.clone());
        tokio::spawn(async move {
            converse(stream, router, stopping).await;
            drop(place);
        });
    }
    drop(listener);
    _ = places.acquire_many(MAX_CONNECTIONS).await;
}

async fn converse(stream: TcpStream, router: Router, stopping: CancellationToken) {
    _ = stream.set_nodelay(true);
    let mut http = http1::Builder::new();
    // Without `writev`, an answer would be copied out of its share of memory.
    http.timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .max_buf_size(MAX_HEAD_BYTES)
        .writev(true);
    let stream = TokioIo::new(TimedWrites { stream, blocked: None });
    let mut connection = pin!(http.serve_connection(stream, TowerToHyperService::new(router)));
    if stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        _ = connection.await;
    }
}

struct TimedWrites {
    stream: TcpStream,
    /// From when the client first keeps an answer waiting, until that is sent.
    blocked: Option<(Deadline, Pin<Box<Sleep>>)>,
}

impl AsyncRead for TimedWrites {
    fn poll_read(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(task, buffer)
    }
}

impl AsyncWrite for TimedWrites {
    fn poll_write(
        self: Pin<&mut Self>,
        task: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(task, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        task: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        if let Poll::Ready(written) = Pin::new(&mut self.stream).poll_write_vectored(task, parts)? {
            self.blocked.iter_mut().for_each(|(deadline, _)| deadline.earn(written));
            return Poll::Ready(Ok(written));
        }
        let (deadline, timer) = self
            .blocked
            .get_or_insert_with(|| (Deadline::new(), Box::pin(sleep_until(Instant::now()))));
        timer.as_mut().reset(deadline.0);
        ready!(timer.as_mut().poll(task));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn poll_flush(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        self.blocked = None;
        Pin::new(&mut self.stream).poll_flush(task)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, task: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(task)
    }
}
