/**
 * Loadline's API. The types have public fields and no constructor arguments, so that a release can add a field
 * without breaking code that was compiled against an earlier one. Enumerations and durations are plain strings, so
 * that one odd object cannot stop a watch.
 */
package dev.loadline.api;
