/* What an export says of itself among its warnings, and its reader takes back. */
#pragma once

/* An export is a whole file, so without this a cut-off trace would come back as a sound one. */
#define NOTE_INCOMPLETE "it was exported from a trace that is cut off, damaged or incomplete"
