// One process, so that Chromium starts once.

import "./formats.js";
import "./viewer.js";
