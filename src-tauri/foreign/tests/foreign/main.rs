mod chatgpt;
mod claude;
mod files;
mod support;
mod trees;
mod webui;
