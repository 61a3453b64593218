// profdb's pictures and pages in a real browser. They are one program, so that it starts once.
import './flames.js';
import './pages.js';
