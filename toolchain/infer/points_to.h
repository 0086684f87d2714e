// The points-to graph: which shapes may hold which. Its first nodes are the shapes, by index. Types
// are nodes too, so that a type with many shapes costs its edges only once.
#pragma once

#include "infer/typed.h"

Graph points_to_graph(const TypedProgram *typed);

// Extends a set of the graph's nodes with all that hold one of them, directly or not.
void points_to_mark_holders(const Graph *graph, bool *is_marked);

static inline uint32_t points_to_node(const TypedProgram *typed, const Type *type) {
    return (uint32_t)typed->shapes.count + type->index;
}

static inline bool shape_belongs_to_plugin(const Shape *shape) {
    return shape->kind == SHAPE_PLUGIN || shape->kind == SHAPE_FOREIGN;
}

static inline bool shape_is_static(const Shape *shape) {
    return shape->box && shape->box->is_static;
}

// Whether freeing the box releases its slots. A static box is never freed.
static inline bool shape_holds_slots(const Shape *shape) {
    return shape->kind != SHAPE_WEAK && !shape_is_static(shape);
}
