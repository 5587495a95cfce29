/* Zooming and searching in a flame graph. The picture is complete without it. */
#pragma once

/* Holds nothing from a trace, and nothing that would end a CDATA section. */
extern const char svg_script[];
