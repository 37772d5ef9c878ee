#include "set/state.h"

#include "set/set.h"

static void adopt(gb_naming *naming, gb_naming model, bool same_folder) {
    naming->extension = model.extension;
    naming->packing = same_folder && naming->input_packing == model.input_packing
                          ? model.packing
                          : naming->input_packing;
    naming->beside = model.beside;
    naming->known = same_folder;
}

static void spread(gb_case *cases, size_t count, bool backwards) {
    const gb_case *models[GB_EXTENSION_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        gb_case *item = &cases[backwards ? count - 1 - i : i];
        const gb_case **model = &models[item->naming.input_extension];
        if (item->input.path && item->expected.path)
            *model = item;
        else if (*model && !item->naming.known && gb_in_same_folder(item->name, (*model)->name))
            adopt(&item->naming, (*model)->naming, true);
        else if (*model && !item->naming.known && item->naming.input_extension == GB_EXTENSION_IN &&
                 (*model)->naming.beside)
            adopt(&item->naming, (*model)->naming, false);
    }
}

void gb_spread_naming(gb_case *cases, size_t count) {
    spread(cases, count, true);
    spread(cases, count, false);
}

char *gb_case_new_expected_path(const gb_case *item) {
    gb_buffer path = {0};
    gb_layout input = gb_layout_of(item->input.label + item->root_size);
    gb_buffer_append(&path, item->input.label, item->root_size);
    if (item->pair_rule) {
        gb_pair_rule_partner(item->pair_rule, &input, GB_MARK_INPUT, &path);
        gb_buffer_printf(&path, "%s", input.path + input.plain_end);
    } else {
        gb_layout_expected_path(&input, item->naming, &path);
    }
    if (path.failed)
        gb_buffer_free(&path);
    return path.data;
}
