#pragma once

/* Where resources/coppice.gresource.xml puts its files. */
#define COP_RESOURCE_ROOT "/coppice"
#define COP_RESOURCE(path) COP_RESOURCE_ROOT "/" path
