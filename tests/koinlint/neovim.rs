//! The language server under a real editor. It needs `nvim`, so it runs only with `--ignored`.

use std::process::Command;

use crate::project::{CHECKOUT, PRICING, Project, Run};

const SESSION: &str = r#"
    local client = vim.lsp.start_client({ cmd = { vim.env.KOINLINT, 'lsp' }, root_dir = vim.fn.getcwd() })
    local function open(path)
        vim.cmd('edit ' .. path)
        vim.lsp.buf_attach_client(0, client)
        return vim.api.nvim_get_current_buf()
    end
    local function say(...) io.stdout:write(table.concat({ ... }, ' '), '\n') end
    local function await(buffer, count)
        assert(vim.wait(60000, function() return #vim.diagnostic.get(buffer) == count end))
        return vim.diagnostic.get(buffer)
    end

    local checkout = open(vim.env.CHECKOUT)
    local fault = await(checkout, 1)[1]
    say(fault.code, vim.api.nvim_buf_get_text(checkout, fault.lnum, fault.col, fault.end_lnum, fault.end_col, {})[1])

    vim.api.nvim_buf_set_lines(open(vim.env.PRICING), 10, 11, true, { '    single { Prices(get()) }' })
    await(checkout, 0)

    vim.api.nvim_set_current_buf(checkout)
    vim.api.nvim_win_set_cursor(0, { fault.lnum + 1, fault.col })
    vim.lsp.buf.definition()
    assert(vim.wait(60000, function() return vim.api.nvim_get_current_buf() ~= checkout end))
    say(vim.trim(vim.api.nvim_get_current_line()))
"#;

#[test]
#[ignore = "needs Neovim"]
fn neovim_shows_a_fault_clears_it_unsaved_and_jumps_to_the_provider() {
    let project = Project::sample();
    project
        .write(CHECKOUT, project.read(CHECKOUT).replace("{ Checkout(", "{ /* é😀 */ Checkout(").replace('\n', "\r\n"));
    project.write("session.lua", SESSION);
    let mut neovim = Command::new("nvim");
    neovim
        .args(["--headless", "--clean", "-n", "-c", "luafile session.lua", "-c", "qall!"])
        .current_dir(&project.folder);
    neovim.envs([("KOINLINT", env!("CARGO_BIN_EXE_koinlint")), ("CHECKOUT", CHECKOUT), ("PRICING", PRICING)]);
    neovim.envs(["XDG_CACHE_HOME", "XDG_STATE_HOME"].map(|variable| (variable, project.path(".neovim"))));
    let run = Run::of(&mut neovim);
    assert_eq!(run.stdout, "missing-binding get()\nsingle { Prices(get()) }\n", "{}", run.stderr);
}
