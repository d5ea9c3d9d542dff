// One process, so that Chromium starts once.

import "./formats.js";
import "./change.js";
import "./drawing.js";
import "./findings.js";
import "./moving.js";
import "./report.js";
import "./viewer.js";
