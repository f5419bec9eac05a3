/* Linked lists and trees for the C driver. This follows the submission, which may define the structures itself. */
#pragma GCC system_header

#ifdef JUDGE_LINKED
static struct ListNode *judge_linked(void) {
    struct ListNode *head = NULL, **end = &head;
    long long left;
    for (left = judge_long(); left > 0; left--, end = &(*end)->next) {
        *end = judge_allocate(0, sizeof **end);
        (*end)->val = judge_long();
    }
    return head;
}

static void judge_put_linked(const struct ListNode *node) {
    long count;
    judge_put("[");
    for (count = 0; node; node = node->next, count++) {
        if (count > JUDGE_MOST_NODES) judge_reply("nodes that form a cycle");
        judge_put(count ? "," : "");
        judge_put_long(node->val);
    }
    judge_put("]");
}
#endif

#ifdef JUDGE_TREE
static struct TreeNode *judge_tree(void) {
    size_t count = judge_long(), at, places = 1;
    struct TreeNode *root = NULL, *node, ***place = judge_allocate(2 * count, sizeof *place);
    place[0] = &root;
    for (at = 0; at < count; at++) {
        int is_null = *judge_at == 'n', value = judge_long();
        if (is_null) continue;
        node = *place[at] = judge_allocate(0, sizeof *node);
        node->val = value;
        place[places++] = &node->left;
        place[places++] = &node->right;
    }
    return root;
}

static void judge_put_tree(const struct TreeNode *root) {
    const struct TreeNode **queue = judge_allocate(JUDGE_MOST_NODES + 2, sizeof *queue);
    size_t at, count = 1;
    queue[0] = root;
    for (at = 0; at < count; at++) {
        if (count > JUDGE_MOST_NODES) judge_reply("nodes that form a cycle");
        judge_put(at ? "," : "[");
        if (!queue[at]) {
            judge_put("null");
            continue;
        }
        judge_put_long(queue[at]->val);
        queue[count++] = queue[at]->left;
        queue[count++] = queue[at]->right;
    }
    judge_put("]");
    free(queue);
}
#endif
