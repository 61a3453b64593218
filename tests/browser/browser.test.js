// profdb's pictures and pages in real browsers. They are one program, so that each browser starts once.
import './flames.js';
import './pages.js';
