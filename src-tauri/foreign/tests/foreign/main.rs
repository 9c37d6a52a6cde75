mod chatgpt;
mod claude;
mod files;
mod fuzz;
mod support;
mod trees;
mod webui;
