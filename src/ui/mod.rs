//! A read-only page for people who would rather look. It asks the same queries as every other command.
//!
//! The server sends data as JSON, and the modules in `page/` draw it. They never read it as markup.

mod answers;
mod api;
mod assets;
mod completion;
mod diagram;
mod findings;
mod map;
mod project;
pub mod report;

use std::io;
use std::sync::Arc;

use axum::routing::post;
use axum::{Router, middleware};

use crate::loopback::{Loopback, Token};
use crate::workspace::Workspace;
use project::Project;

/// Serves the page for ever. Its files are public; all that comes from a project needs the token.
pub async fn serve(server: Loopback, token: &Token, workspaces: Vec<Workspace>) -> io::Result<()> {
    let projects: Arc<[Project]> = workspaces.into_iter().map(Project::start).collect();
    let api = Router::new().route("/api", post(api::respond)).with_state(projects);
    server.serve(assets::routes().merge(token.protect(api)).layer(middleware::map_response(assets::harden))).await
}
