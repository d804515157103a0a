import edu.stanford.genetics.treeview.FileSet;
import edu.stanford.genetics.treeview.HeaderInfo;
import edu.stanford.genetics.treeview.TreeDrawerNode;
import edu.stanford.genetics.treeview.model.TVModel;
import edu.stanford.genetics.treeview.plugin.dendroview.LeftTreeDrawer;
import java.io.PrintWriter;

/** Opens a .cdt file with Java TreeView's own classes, and writes what they found to a file. */
public class TreeViewDump {
    static String describe(TreeDrawerNode node) {
        if (node.isLeaf())
            return String.valueOf((int) node.getIndex());
        return "[" + describe(node.getLeft()) + "," + describe(node.getRight()) + "," +
            node.getCorr() + "]";
    }

    static void writeAxis(PrintWriter out, HeaderInfo items, int column, HeaderInfo nodes)
        throws Exception {
        for (int i = 0; i < items.getNumHeaders(); i++)
            out.print(items.getHeader(i)[column] + "\t");
        LeftTreeDrawer drawer = new LeftTreeDrawer();
        drawer.setData(nodes, items);
        out.println(describe(drawer.getRootNode()));
    }

    public static void main(String[] arguments) throws Exception {
        TVModel model = new TVModel();
        model.loadNewNW(new FileSet(arguments[0], "./"));
        try (PrintWriter out = new PrintWriter(arguments[1], "UTF-8")) {
            writeAxis(out, model.getGeneHeaderInfo(), 1, model.getGtrHeaderInfo());
            writeAxis(out, model.getArrayHeaderInfo(), 0, model.getAtrHeaderInfo());
            for (int row = 0; row < model.nGene(); row++)
                for (int column = 0; column < model.nExpr(); column++) {
                    double value = model.getValue(column, row);
                    out.print((value == TVModel.NODATA ? Double.NaN : value) + "\t");
                }
        }
        System.exit(0);
    }
}
