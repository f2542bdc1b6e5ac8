/** Where a pod should go: feasibility, expected load, strategies and affinity terms. No I/O, clock or client. */
package dev.loadline.operator.place;
