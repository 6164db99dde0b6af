// dist/course.js. It needs resplay.js on the same page, and holds no engine of its own.

import './course-element';
import './lesson-element';
